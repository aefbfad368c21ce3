{% set labels, slots, text_tag = question.scheme.names, question.slots, question.text_tag %}
<View>
  <Style>
    {{ style | indent(4) | safe }}
  </Style>
  <View className="emo">
    <View className="emo-task">
      {% if context %}
      <View className="emo-context"><Text name="context" value="$context"/></View>
      {% endif %}
      <View className="emo-text"><Text name="{{ text_tag }}" value="{{ question.source.template }}"/></View>
      {% if votes %}
      <View className="emo-votes"><Header value="The annotators' votes. Your answer decides." style="margin:0;font-size:14px"/><Text name="votes" value="$votes"/></View>
      {% endif %}
      <Header value="Which is the dominant emotion in this sentence?" style="margin:16px 4px 10px;font-size:17px;line-height:1.4"/>
    </View>
    <View className="emo-answer">
      <View className="{{ answer_view }}">
        <Choices name="{{ question.control }}" toName="{{ text_tag }}" choice="single-radio" required="true" requiredMessage="Choose one emotion first.">
          {% for label in question.scheme.labels %}
          {% set stored, key = question.stored_values[loop.index0], hotkeys[loop.index0] %}
          <Choice{{ {
            "value": label.name,
            "alias": stored if stored != label.name else none,
            "hotkey": key,
            "hint": label.description or none,
            "html": "<span class='emo-name'>%s<kbd>%s</kbd></span>" | format(label.name | e, key) | forceescape if layout == "wheel" else none,
          } | xmlattr }}/>
          {% endfor %}
        </Choices>
      </View>
      {% if slots and layout != "wheel" %}
      {% include "other.xml" %}
      {% endif %}
    </View>
    {% if panel_url %}
    <View className="emo-panel"><HyperText name="panel" inline="true" value="{{ "<img alt='' src='%s?item=$item'/>" | format(panel_url | e) | forceescape }}"/></View>
    {% endif %}
    {% include "ranks.xml" %}
  </View>
</View>
