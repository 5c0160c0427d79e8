-- Haversine, on a sphere of the Earth's mean radius.
select
    case
        when abs(first_lat) <= 90 and abs(second_lat) <= 90 and abs(first_lon) <= 360 and abs(second_lon) <= 360
            then 12742017.6 * asin(sqrt(least(1, greatest(0, (
                1 - cos(radians(second_lat - first_lat))
                + cos(radians(first_lat)) * cos(radians(second_lat)) * (1 - cos(radians(second_lon - first_lon)))
            ) / 2))))
    end
