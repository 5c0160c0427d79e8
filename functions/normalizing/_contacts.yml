functions:
  - name: e164
    description: >
      One phone number in the international form E.164, such as +441315551234. Null for a filler such as 01 11 11 11 11,
      and for a number of a length that its country does not have.
    config: {volatility: deterministic, meta: {language: plpgsql}}
    arguments:
      - {name: dialled, data_type: text, description: "The number's digits, with or without a leading plus."}
      - {name: country, data_type: text, description: "Where a national number is dialled, as a code such as MC."}
    returns: {data_type: text}

  - name: phone_numbers
    description: The possible numbers in a text, in E.164 and in their order. A national number needs its country.
    config: {volatility: deterministic, meta: {language: plpgsql}}
    arguments:
      - {name: phone, data_type: text, description: "One or more numbers, as people write them."}
      - {name: country, data_type: text, description: "The code or name of the business's country."}
    returns: {data_type: "text[]"}

  - name: phone_keys
    description: Up to five of those numbers as matching compares them, sorted.
    config: {volatility: deterministic, meta: {language: plpgsql}}
    arguments:
      - {name: phone, data_type: text, description: "One or more numbers, as people write them."}
      - {name: country, data_type: text, description: "The code or name of the business's country."}
    returns: {data_type: "text[]"}

  - name: punycode
    description: The ASCII form of one label of a host name.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: label, data_type: text, description: "What stands between two dots of a host name."}
    returns: {data_type: text}

  - name: host_key
    description: >
      A host name in ASCII, without `www` and the other `host_prefixes`. Null if the text is no host name.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: host, data_type: text, description: "A host name in lower case, without scheme, port or path."}
    returns: {data_type: text}

  - name: is_public_suffix
    description: >
      Whether anyone can register a name under this domain, as they can under co.uk or github.io.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: host, data_type: text, description: "A host name in ASCII and lower case."}
    returns: {data_type: boolean}

  - name: link_target
    description: >
      The address that a redirect, cache or archive link leads to, read from the link itself.
      `/url?q=https://bluedoor.mc` gives `https://bluedoor.mc`. Null for any other link.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: page, data_type: text, description: "What follows the host in a link, in lower case."}
    returns: {data_type: text}

  - name: shared_host_of
    description: >
      The shared host that this host is or lies under, and its kind from the seed `shared_hosts`, as an array of two. A
      public suffix such as github.io counts as the kind `subdomains`. Null for a business's own domain.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: host, data_type: text, description: "A host name as `host_key` gives it."}
    returns: {data_type: "text[]"}

  - name: page_key
    description: >
      The part of a link that tells which business a page on a shared host is about, such as the `bluedoor` of
      facebook.com/bluedoor. Tracking parameters are left out.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: page, data_type: text, description: "What follows the host in a link."}
      - {name: kind, data_type: text, description: "The host's kind in `shared_hosts`, such as `profiles`."}
    returns: {data_type: text}

  - name: site_keys
    description: Up to five sites, sorted. A site is a domain, or a page on a shared host.
    config: {volatility: deterministic, meta: {language: plpgsql}}
    arguments:
      - {name: website, data_type: text, description: "One or more links or domains, as people write them."}
    returns: {data_type: "text[]"}

  - name: email_keys
    description: The addresses in a value, in lower case, sorted.
    config: {volatility: deterministic, meta: {language: plpgsql}}
    arguments:
      - {name: email, data_type: text, description: "One or more email addresses, as people write them."}
    returns: {data_type: "text[]"}

  - name: email_domains
    description: >
      The domains of the email addresses in a value, without shared hosts such as gmail.com.
    config: {volatility: deterministic, meta: {language: plpgsql}}
    arguments:
      - {name: email, data_type: text, description: "One or more email addresses, as people write them."}
    returns: {data_type: "text[]"}

  - name: is_number_of_kind
    description: Whether a phone number lies in a range of the seed `number_ranges`.
    config: {volatility: deterministic}
    arguments:
      - {name: kind, data_type: text, description: "`premium_rate` or `hotline`."}
      - {name: phone_key, data_type: text, description: A number as `phone_keys` gives it.}
    returns: {data_type: boolean}
