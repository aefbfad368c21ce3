{# What the list and the wheel share. Rules pick labels by position, which keeps users' text out of the CSS. #}
<View>
  <Style>
{% filter indent(4, first=true) %}
{% include "screen.css" %}

{% block style %}{% endblock %}
{% endfilter %}
  </Style>
  <View className="emo">
    <View className="emo-task">
      {% if context %}
      <View className="emo-context"><Text name="context" value="$context"/></View>
      {% endif %}
      <View className="emo-text"><Text name="{{ controls.TEXT }}" value="$text"/></View>
      {% if votes %}
      <View className="emo-votes"><Header value="The annotators' votes. Your answer decides." style="margin:0;font-size:14px"/><Text name="votes" value="$votes"/></View>
      {% endif %}
      <Header value="Which is the dominant emotion in this sentence?" style="margin:16px 4px 10px;font-size:17px;line-height:1.4"/>
    </View>
    <View className="emo-answer">
      <View className="{{ controls.ANSWER_VIEW }}">
        <Choices name="{{ controls.ANSWER }}" toName="{{ controls.TEXT }}" choice="single-radio" required="true" requiredMessage="Choose one emotion first.">
          {% for label in labels %}
          <Choice value="{{ label.name }}" hotkey="{{ hotkeys[loop.index0] }}"{% if label.description %} hint="{{ label.description }}"{% endif %}{% block choice scoped %}{% endblock %}/>
          {% endfor %}
        </Choices>
      </View>
      {% block other %}{% endblock %}
    </View>
    {% if panel_url %}
    <View className="emo-panel"><HyperText name="panel" inline="true" value="{{ "<img alt='' src='%s?item=$item'/>" | format(panel_url | e) | forceescape }}"/></View>
    {% endif %}
    {% include "ranks.xml" %}
  </View>
</View>
