      <View className="emo-other">
        <Choices name="{{ results.OTHER }}" toName="{{ text_tag }}">
          <Choice value="{{ "More" if "other" in labels | map("lower") else "Other" }}" hotkey="{{ other_key }}" hint="Show the rest of the emotions."/>
        </Choices>
      </View>

