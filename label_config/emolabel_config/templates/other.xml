      <View className="emo-other">
        <Choices name="{{ results.OTHER }}" toName="{{ text_tag }}">
          <Choice value="{{ words.other | as_value }}" hotkey="{{ hotkeys.OTHER_KEY }}" hint="{{ words.other_hint }}"/>
        </Choices>
      </View>

