-- An id outlives its business, so two rows of one object may be its old tenant and its new one.
select (
    (name_key is not distinct from holder_name_key)
    or {{ function('names_compatible') }}(name_key, holder_name_key)
    or (match_rank > 2 and {{ function('share_a_name') }}(array[holder_name_key], object_name_keys))
) is true
