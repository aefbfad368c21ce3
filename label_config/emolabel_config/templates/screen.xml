{% set slots, text_tag = question.slots, question.text_tag %}
{# While "No emotion" is ticked, Label Studio neither requires nor stores a control with these attributes. #}
{% set required = {
  "required": "true",
  "requiredMessage": words.required,
  "visibleWhen": "choice-unselected" if box else none,
  "whenTagName": results.NO_EMOTION_CONTROL if box else none,
} %}
<View>
  <Style>
    {{ style | indent(4) | safe }}
  </Style>
  {% if own_empty_text %}
  <Style>.emo-text .lsf-richtext__container::before{content:'{{ own_empty_text }}' / ''}</Style>
  {% endif %}
  <View className="emo">
    <View className="emo-task">
      {% if context %}
      <View className="emo-context"><Text name="context" value="$context"/></View>
      {% endif %}
      <View className="emo-text"><Text name="{{ text_tag }}" value="{{ question.source.template }}"/></View>
      {% if votes %}
      <View className="emo-votes"><Header value="{{ words.votes | as_value }}" style="margin:0;font-size:14px"/><Text name="votes" value="$votes"/></View>
      {% endif %}
      <Header value="{{ words.question | as_value }}" style="margin:16px 4px 10px;font-size:17px;line-height:1.4"/>
    </View>
    <View className="emo-answer">
      {% include "rows.xml" if layout == "rows" else "options.xml" %}

      {% if box %}
      <View className="{{ views.NO_EMOTION_VIEW }}">
        <Choices name="{{ results.NO_EMOTION_CONTROL }}" toName="{{ text_tag }}">
          <Choice{{ {
            "value": words.no_emotion | as_value,
            "alias": box.label.name if box.label else "neutral",
            "neutral": "true" if box.label else none,
            "hotkey": box.key,
            "hint": box.label and box.label.description or none,
          } | xmlattr }}/>
        </Choices>
      </View>
      {% endif %}
      {% if slots and layout in ("list", "ticks") %}
      {% include "other.xml" %}
      {% endif %}
    </View>
    {% if panel_url %}
    <View className="emo-panel"><HyperText name="panel" inline="true" value="{{ "<img alt='' src='%s?item=$item'/>" | format(panel_url | e) | forceescape }}"/></View>
    {% endif %}
    {% include "ranks.xml" %}
  </View>
</View>
