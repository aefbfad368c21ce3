{# A prediction can only fill controls, so it fills these hidden ones, and CSS shows what they hold. #}
{% for rank in ranks %}
    <View className="emo-rank emo-{{ rank }}">
      <Choices name="{{ rank }}" toName="{{ text_tag }}">
        {# Without a key of its own, a hidden choice would be given a digit. #}
        {% for label in labels %}
        <Choice value="{{ label.name }}"{% if stored_values[loop.index0] != label.name %} alias="{{ stored_values[loop.index0] }}"{% endif %} hotkey="ctrl+alt+shift+f12"/>
        {% endfor %}
      </Choices>
    </View>
{% endfor %}
