{# LIFT 0.13. FieldWorks merges an import by the identifiers, so no verdict may change one. #}
<?xml version="1.0" encoding="UTF-8"?>
<lift version="0.13" producer="tiad-rdf {{ run.version }}">
  <header><description><form lang="en"><text>{{ title }}. {{ "Licence: %s ." % run.license if run.license else "No licence is stated." }} {{ credits | join(" ") }}</text></form></description></header>
  {% for word in words %}
  {% set guid = " ".join((run.base_iri, run.source, word.pos, word.form)) | guid %}
  <entry id="{{ word.form }}_{{ guid }}" guid="{{ guid }}">
    <lexical-unit><form lang="{{ run.source }}"><text>{{ word.form }}</text></form></lexical-unit>
    {% for sense in word.senses %}
    <sense id="{{ "\n".join((run.target, sense.key)) | guid(guid) }}" order="{{ loop.index0 }}">
      {% if word.pos %}
      <grammatical-info value="{{ word.pos | pos | title }}">{% for name in word.gender.split() %}<trait name="gender" value="{{ name }}"/>{% endfor %}</grammatical-info>
      {% endif %}
      {% for row in sense.rows %}
      <gloss lang="{{ run.target }}"><text>{{ row.target.form }}</text><annotation name="confidence" value="{{ "%.6f" % row.confidence }}"/><annotation name="status" value="{{ row | standing }}"/></gloss>
      {% endfor %}
      {% if sense.glosses %}
      <definition>{% for language, text in (sense | gloss_texts).items() %}<form lang="{{ language }}"><text>{{ text }}</text></form>{% endfor %}</definition>
      {% endif %}
      {# FieldWorks drops annotations, and keeps this note. #}
      {% if sense.rows %}
      <note type="source"><form lang="en"><text>From tiad-rdf. {{ sense | standings }}</text></form></note>
      {% endif %}
    </sense>
    {% endfor %}
  </entry>
  {% endfor %}
</lift>
