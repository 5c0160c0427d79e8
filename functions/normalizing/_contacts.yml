functions:
  - name: e164
    description: One number in E.164, or null if no number of its country has that length.
    config: {volatility: deterministic, meta: {language: plpgsql}}
    arguments:
      - {name: dialled, data_type: text}
      - {name: country, data_type: text}
    returns: {data_type: text}

  - name: phone_keys
    description: Up to five numbers in E.164, sorted. A national number needs its country.
    config: {volatility: deterministic, meta: {language: plpgsql}}
    arguments:
      - {name: phone, data_type: text}
      - {name: country, data_type: text}
    returns: {data_type: "text[]"}

  - name: punycode
    description: The ASCII form of one label of a host name.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: label, data_type: text}
    returns: {data_type: text}

  - name: host_key
    description: A host name in ASCII, without www; null if it is none.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: host, data_type: text}
    returns: {data_type: text}

  - name: shared_host_of
    description: The entry of shared_hosts that covers a host, as host and kind; else null.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: host, data_type: text}
    returns: {data_type: "text[]"}

  - name: page_key
    description: Path and query of a page on a shared host, without tracking.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: page, data_type: text}
      - {name: kind, data_type: text}
    returns: {data_type: text}

  - name: site_keys
    description: Up to five sites, sorted. A site is a domain, or a page on a shared host.
    config: {volatility: deterministic, meta: {language: plpgsql}}
    arguments:
      - {name: website, data_type: text}
    returns: {data_type: "text[]"}

  - name: email_keys
    description: The addresses in a value, in lower case, sorted.
    config: {volatility: deterministic, meta: {language: plpgsql}}
    arguments:
      - {name: email, data_type: text}
    returns: {data_type: "text[]"}

  - name: email_domains
    description: The domains of those addresses, without shared hosts.
    config: {volatility: deterministic, meta: {language: plpgsql}}
    arguments:
      - {name: email, data_type: text}
    returns: {data_type: "text[]"}
