{# A prediction can only fill controls, so it fills these hidden ones, and CSS shows what they hold. #}
{% for place in range(1, slots + 1) %}
    <View className="emo-rank emo-rank{{ place }}">
      <Choices name="{{ results.rank_control(place) }}" toName="{{ text_tag }}">
        {% for stored, label in choices.items() %}
        <Choice value="{{ label }}"{% if stored != label %} alias="{{ stored }}"{% endif %} hotkey="{{ hotkeys.NO_KEY }}"/>
        {% endfor %}
      </Choices>
    </View>
{% endfor %}
