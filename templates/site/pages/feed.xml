<?xml version="1.0" encoding="utf-8"?>
{% set outcomes = {
  "pass": message("Release gate: pass."),
  "fail": message("Release gate: fail."),
  "undecided": message("Release gate: undecided."),
} %}
<feed xmlns="http://www.w3.org/2005/Atom">
<id>{{ urn("feed.xml#" ~ site_name) }}</id>
<title>{{ site_name }}</title>
<author><name>{{ site_name }}</name></author>
<updated>{{ updated.isoformat() }}T00:00:00Z</updated>
<link rel="self" href="{{ base }}feed.xml"/>
<link href="{{ base }}index.html"/>
{% for entry in entries %}
{% set is_run = "test_set" in entry %}
<entry>
<id>{{ urn(entry.address) }}</id>
<title>{{ run_labels.feed_title(entry) if is_run else run_labels.spot_check_title(entry) }}</title>
<updated>{{ entry.date.isoformat() }}T00:00:00Z</updated>
<link href="{{ base }}{{ entry.address }}/index.html"/>
<summary>{{ sentences(
  entry.notice,
  entry.headline,
  is_run and (outcomes.get(entry.gate) or gate_sentences.lapse(entry.standing)),
  message("These figures are outdated: the test set is now at revision {number}.", number=entry.overtaken.revision) if is_run and entry.overtaken,
) }}</summary>
</entry>
{% endfor %}
</feed>
