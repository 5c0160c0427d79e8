declare
    target text collate "C" := page;
begin
    if starts_with(target, '/amp/s/') or starts_with(target, '/web/') then
        return substring(target from '^/(?:amp/s|web/[0-9]{4,14}[a-z_]*)/(.+)');
    elsif strpos(target, '=http') = 0 and strpos(target, '=www.') = 0 then
        return null;
    end if;
    target := substring(target from '[?&](?:q|u|to|url|adurl|link|target|dest|destination|redirect|redirect_url)=((?:http|www\.)[^&]+)');
    {%- for sign in ':/?=&#%' %}
    target := replace(target, '%{{ '%x' % sign.encode()[0] }}', '{{ sign }}');
    {%- endfor %}
    return target;
end
