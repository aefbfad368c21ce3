{% macro aside(class, text) %}
{% if text %}<View className="{{ class }}"><Header value="{{ text | as_value }}" style="margin:0;font-size:12px;line-height:1.25;font-weight:400;color:var(--soft)"/></View>{% endif %}
{% endmacro %}
      <View className="emo-rows">
        {% for row in rows %}
        {% set own_keys = keys[loop.index0] %}
        <View className="{{ views.ROW_VIEW }}{{ " emo-keyless" if hotkeys.NO_KEY in own_keys }}">
          <View className="emo-about"><Header value="{{ row.name }}" style="margin:0;font-size:17px;line-height:1.2"/>{{ aside("emo-meaning", row.description) }}</View>
          {# Label Studio names a radio button by its words, so one level's buttons would be a group across the rows. #}
          <Choices name="{{ row.name }}" toName="{{ text_tag }}" choice="single"{{ required | xmlattr }}>
            {% for level in question.levels or row.levels %}
            <Choice value="{{ level | string | as_value }}"{% if level.name %} alias="{{ level.value }}"{% endif %} hotkey="{{ own_keys[loop.index0] }}"/>
            {% endfor %}
          </Choices>
          {% if row.low_words or row.high_words %}
          <View className="emo-ends">{{ aside("emo-low", row.low_words) }}{{ aside("emo-high", row.high_words) }}</View>
          {% endif %}
        </View>
        {% endfor %}
      </View>
