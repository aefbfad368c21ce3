{# The list alone, to take the place of a control in a project's own config. The control goes into emo-pick. #}
<View className="emo" style="margin:0">
  <Style>
{% filter indent(4, first=true) %}
{% include "screen.css" %}
{% include "list.css" %}
{% endfilter %}
  </Style>
  <View className="emo-answer">
    <View className="{{ controls.ANSWER_VIEW }}"/>
{% include "other.xml" %}
  </View>
{% include "ranks.xml" %}
</View>
