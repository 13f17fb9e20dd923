<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<id>{{ urn("feed.xml#" ~ site_name) }}</id>
<title>{{ site_name }}</title>
<author><name>{{ site_name }}</name></author>
<updated>{{ updated }}T00:00:00Z</updated>
<link rel="self" href="{{ base }}feed.xml"/>
<link href="{{ base }}index.html"/>
{% for entry in entries %}
<entry>
<id>{{ urn(entry.id) }}</id>
{% if "test_set" in entry %}
<title>{{ entry.system }} {{ entry.version }} on {{ entry.test_set }}{{ " revision " ~ entry.revision if entry.revision > 1 }}, {{ entry.date }}{{ ", " ~ entry.language_mode ~ " language" if entry.language_mode_stated }}{{ ", vocabulary " ~ entry.custom_vocabulary if entry.custom_vocabulary }}</title>
{% else %}
<title>Spot check of {{ entry.system }} {{ entry.version }}, {{ entry.date }}</title>
{% endif %}
<updated>{{ entry.date }}T00:00:00Z</updated>
<link href="{{ base }}{{ entry.address }}/index.html"/>
<summary>{{ entry.notice ~ " " if entry.notice }}{{ entry.headline }}{% if entry.get("gate") %} Release gate: {{ entry.gate }}.{% elif "standing" in entry and entry.standing.lapse %} {{ entry.standing.lapse }}{% endif %}{% if entry.get("overtaken") %} These figures are outdated: the test set is now at revision {{ entry.overtaken.revision }}.{% endif %}</summary>
</entry>
{% endfor %}
</feed>
