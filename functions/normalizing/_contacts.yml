functions:
  - name: e164
    description: One number in E.164, or null if it is a filler or no number of its country has that length.
    config: {volatility: deterministic, meta: {language: plpgsql}}
    arguments:
      - {name: dialled, data_type: text, description: "The number's digits, with or without a leading plus."}
      - {name: country, data_type: text, description: "Where a national number is dialled, as a code such as MC."}
    returns: {data_type: text}

  - name: phone_keys
    description: Up to five numbers in E.164, sorted. A national number needs its country.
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
    description: A host name in ASCII, without `www` and the other `host_prefixes`; null if it is none.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: host, data_type: text, description: "A host name in lower case, without scheme, port or path."}
    returns: {data_type: text}

  - name: is_public_suffix
    description: Whether anyone can have a name under this one, as under co.uk or github.io.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: host, data_type: text, description: "A host name in ASCII and lower case."}
    returns: {data_type: boolean}

  - name: link_target
    description: Where a redirect, a cache or an archive leads, by its own link; null for any other link.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: page, data_type: text, description: "What follows the host in a link, in lower case."}
    returns: {data_type: text}

  - name: shared_host_of
    description: The entry of shared_hosts that covers a host, or the public suffix that it is, as host and kind; else null.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: host, data_type: text, description: "A host name as `host_key` gives it."}
    returns: {data_type: "text[]"}

  - name: page_key
    description: Path and query of a page on a shared host, without tracking.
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
    description: The domains of those addresses, without shared hosts.
    config: {volatility: deterministic, meta: {language: plpgsql}}
    arguments:
      - {name: email, data_type: text, description: "One or more email addresses, as people write them."}
    returns: {data_type: "text[]"}
