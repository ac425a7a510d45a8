{# TEI as FreeDict encodes it, with its usual labels. The rest keep their LexInfo names. #}
{% set labels = {
  "noun": "n", "properNoun": "pn", "verb": "v", "adjective": "adj", "adverb": "adv", "pronoun": "pron",
  "preposition": "prep", "conjunction": "conj", "numeral": "num",
  "masculine": "masc", "feminine": "fem", "neuter": "neut", "commonGender": "common",
} %}
{% macro grammar(pos, gender) %}
{% if pos or gender %}
<gramGrp>{% if pos %}<pos>{{ labels.get(pos, pos) }}</pos>{% endif %}
{% for name in gender.split() %}<gen>{{ labels.get(name, name) }}</gen>{% endfor %}</gramGrp>
{%- endif %}
{% endmacro %}
<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
  <teiHeader xml:lang="en">
    <fileDesc>
      <titleStmt>
        <title>{{ title }}</title>
        <respStmt><resp>Maintainer</resp><name>{{ run.publisher or "[up for grabs]" }}</name></respStmt>
      </titleStmt>
      <editionStmt><edition>0.1</edition></editionStmt>
      <extent>{{ words | length }} headwords</extent>
      <publicationStmt>
        <publisher>{{ run.publisher or "Unpublished" }}</publisher>
        {% if run.license %}
        <availability><p>Available under <ref target="{{ run.license }}">{{ run.license }}</ref>.</p></availability>
        {% else %}
        <availability><p>No licence is stated. Those of <ref target="#sources">its sources</ref> apply.</p></availability>
        {% endif %}
      </publicationStmt>
      <notesStmt>
        <note xml:id="guess">A translation with ana="#guess" was inferred by a program, and no person has checked it.</note>
        <note xml:id="checked">A translation with ana="#checked" was checked by a person.</note>
      </notesStmt>
      <sourceDesc xml:id="sources">
        {% for line in credits %}
        <p>{{ line }}</p>
        {% endfor %}
      </sourceDesc>
    </fileDesc>
  </teiHeader>
  <text>
    <body>
      {% for word in words %}
      <entry xml:lang="{{ run.source }}">
        <form><orth>{{ word.form }}</orth></form>{{ grammar(word.pos, word.gender) }}
        {% for sense in word.senses %}
        <sense n="{{ loop.index }}">
          {% for row in sense.rows %}
          <cit type="trans" xml:lang="{{ run.target }}" ana="#{{ "checked" if row.checked else "guess" }}"><quote>{{ row.target.form }}</quote>
          {{- grammar("" if row.target.pos == word.pos else row.target.pos, genders.get(row.target, "")) -}}
          {% if row.proposed_by %}<note type="source">{{ row | proposal }}</note>{% endif -%}
          </cit><!-- confidence {{ "%.6f" % row.confidence }} -->
          {% endfor %}
          {% for gloss in sense.glosses %}
          <def xml:lang="{{ gloss.language }}">{{ gloss.text }}</def>
          {% endfor %}
        </sense>
        {% endfor %}
      </entry>
      {% else %}
      <p/>
      {% endfor %}
    </body>
  </text>
</TEI>
