-- Two numbers with a sign between them mean something else in each country.
select
    case
        -- The building's number in the town's register, which people leave out, and the one in the street.
        when country in ('CZ', 'SK')
            then regexp_replace(
                regexp_replace(address collate "C", '\m([0-9]{1,2}[A-Za-z]?) ?/ ?[0-9]{3,}\M', '\1'),
                '\m[0-9]+ ?/ ?(?=[0-9])', ''
            )
        -- The unit, then the house.
        when country in ('AU', 'NZ') and strpos(address collate "C", '/') > 0
            then regexp_replace(
                regexp_replace(
                    address collate "C", '(^|, *)(?:[Uu] ?)?(?=[A-Za-z]?[0-9]+[A-Za-z]? ?/ ?[0-9])', '\1Unit '
                ),
                '(?<=[0-9][A-Za-z]?) ?/ ?(?=[0-9])', ', '
            )
        when country = 'CA' and strpos(address collate "C", '-') > 0
            then regexp_replace(address collate "C", '^#?([0-9]+[A-Za-z]?) ?- ?(?=[0-9]+ )', 'Unit \1, ')
        -- The crossing street, then the metres from it: Carrera 27 #36 A-14.
        when country = 'CO'
            then regexp_replace(regexp_replace(regexp_replace(regexp_replace(
                replace(address collate "C", '#', ' '),
                '(?<=[0-9]) (?=[A-Za-z] ?-|[A-Za-z] +[0-9])', '', 'g'
            ), '\mcl\M', 'calle', 'gi'), '\mcr\M', 'carrera', 'gi'), '\m(tv|tr|transv)\M', 'transversal', 'gi')
        else address
    end
