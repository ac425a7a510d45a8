{# TBX-Basic, of ISO 30042:2019. A sense is a concept. What the dialect's closed lists lack goes in a note. #}
{% macro term(form, pos, gender, row=none) %}
{% set has_pos = pos in ("", "noun", "verb", "adjective", "adverb") %}
{% set has_gender = gender in ("", "masculine", "feminine", "neuter") %}
<termSec><term>{{ form }}</term>
{%- if pos %}<termNote type="partOfSpeech">{{ pos if has_pos else "other" }}</termNote>{% endif %}
{% if gender %}<termNote type="grammaticalGender">{{ gender if has_gender else "other" }}</termNote>{% endif %}
{% if row and verdict(row) == "preferred" %}<termNote type="administrativeStatus">preferredTerm-admn-sts</termNote>{% endif %}
{% if not has_pos %}<note>Part of speech: {{ pos }}</note>{% endif %}
{% if not has_gender %}<note>Gender: {{ gender }}</note>{% endif %}
{% if row %}<note>Confidence: {{ "%.6f" % row.confidence }}</note><note>Status: {{ row | standing }}</note>{% endif %}
</termSec>
{%- endmacro %}
<?xml version="1.0" encoding="UTF-8"?>
<tbx xmlns="urn:iso:std:iso:30042:ed-2" type="TBX-Basic" style="dca" xml:lang="en">
  <tbxHeader>
    <fileDesc>
      {# The editions of the core schema disagree on the place of titleStmt, so the title is a paragraph. #}
      <publicationStmt><p>{{ title }}</p>{% if run.publisher %}<p>Published by {{ run.publisher }}.</p>{% endif %}<p>{{ "Licence: " ~ run.license if run.license else "No licence is stated." }}</p></publicationStmt>
      <sourceDesc>{% for line in credits %}<p>{{ line }}</p>{% endfor %}</sourceDesc>
    </fileDesc>
  </tbxHeader>
  <text>
    <body>
      {% set concept = namespace(number=0) %}
      {% for word in words %}{% for sense in word.senses %}
      {% set concept.number = concept.number + 1 %}
      <conceptEntry id="c{{ concept.number }}">
        {% for gloss in sense.glosses %}
        <descrip type="definition" xml:lang="{{ gloss.language }}">{{ gloss.text }}</descrip>
        {% endfor %}
        <langSec xml:lang="{{ run.source }}">
          {{ term(word.form, word.pos, word.gender) }}
        </langSec>
        {% if sense.rows %}
        <langSec xml:lang="{{ run.target }}">
          {% for row in sense.rows %}
          {{ term(row.target.form, row.target.pos or row.pos, genders.get(row.target, ""), row) }}
          {% endfor %}
        </langSec>
        {% endif %}
      </conceptEntry>
      {% endfor %}{% endfor %}
    </body>
  </text>
</tbx>
