      <View className="emo-other">
        <Choices name="{{ controls.OTHER }}" toName="{{ text_tag }}">
          <Choice value="{{ "More" if labels | map(attribute="name") | map("lower") | select("eq", "other") | list else "Other" }}" hotkey="{{ other_key }}" hint="Show the rest of the emotions."/>
        </Choices>
      </View>

