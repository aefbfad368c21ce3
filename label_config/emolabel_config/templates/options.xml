      <View className="{{ views.ANSWER_VIEW }}">
        <Choices name="{{ question.control }}" toName="{{ text_tag }}" choice="{{ "multiple" if box else "single-radio" }}"{{ required | xmlattr }}>
          {% for label in options %}
          {% set stored, key = question.stored_value(label.name), keys[loop.index0] %}
          <Choice{{ {
            "value": label.name,
            "alias": stored if stored != label.name else none,
            "neutral": "true" if label.name == marked_neutral else none,
            "hotkey": key,
            "hint": label.description or none,
            "html": "<span class='emo-name'>%s<kbd>%s</kbd></span>" | format(label.name | e, key) | forceescape if layout == "wheel" else none,
          } | xmlattr }}/>
          {% endfor %}
        </Choices>
      </View>
