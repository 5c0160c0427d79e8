select coalesce(floor(lat / 0.01) || ' ' || floor(lon / 0.02), 'nowhere')
