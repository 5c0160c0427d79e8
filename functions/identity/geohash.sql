-- Seven characters, about 150 m: 18 bits of longitude between 17 of latitude.
declare
    column_number bigint := least(floor((lon + 180) / 360 * 262144), 262143);
    row_number bigint := least(floor((lat + 90) / 180 * 131072), 131071);
    bits bigint :=
        {% for bit in range(18) %}
            (((column_number >> {{ bit }}) & 1) << {{ 2 * bit }})
            + (((row_number >> {{ bit }}) & 1) << {{ 2 * bit + 1 }}) +
        {% endfor %}
        0;
begin
    if lat is null or lon is null then
        return null;
    end if;
    return
        {% for place in range(6, -1, -1) %}
            substr('0123456789bcdefghjkmnpqrstuvwxyz', ((bits >> {{ 5 * place }}) & 31)::integer + 1, 1) ||
        {% endfor %}
        '';
end
