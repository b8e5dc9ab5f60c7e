<?xml version="1.0" encoding="utf-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
<url><loc>{{ url }}</loc></url>
{% for each in articles %}
<url><loc>{{ url }}{{ each.page | urlencode }}</loc></url>
{% endfor %}
{% for path in tags %}
<url><loc>{{ url }}{{ path | urlencode }}</loc></url>
{% endfor %}
</urlset>
