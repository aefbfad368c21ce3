<View>
  <Header value="Support ticket" />
  <Text name="body" value="$review" />
  <Choices name="topic" toName="body">
    <Choice value="billing" hotkey="0" />
    <Choice value="delivery" />
  </Choices>
  <!-- Agreed in March -->
  <View className="emo" style="margin:0">
    <Style>/* EmoLabel screen 2. */
.emo{--ink:var(--color-neutral-content,#262522);--soft:var(--color-neutral-content-subtler,#6b6860);--line:var(--color-neutral-border,#e1ded5);--card:var(--color-neutral-surface,#f9f8f6);--accent:var(--color-primary-border,#4c5fa9);--picked:var(--color-primary-background,#f0f3fe)}
.emo{display:grid;color:var(--ink)}
.emo-rank{display:none}
.emo-answer:has(.emo-pick .lsf-choices_hidden),.emo-pick .lsf-choice_hidden{display:none!important}

.emo-answer{margin:1em 0}
.emo-answer{--columns:2;--pad:11px 16px;--font:18px;grid-column:1;display:grid;gap:8px;align-content:start;grid-template-columns:repeat(auto-fill,minmax(max(140px,100% / var(--columns) - 8px),1fr))}
.emo-answer:has(.lsf-choice:nth-child(10)){--columns:3}
.emo-answer:has(.lsf-choice:nth-child(13)){--pad:6px 10px}
.emo-answer:has(.lsf-choice:nth-child(19)){--columns:4;--font:15px}
.emo-pick,.emo-answer .lsf-choices{display:contents!important}
.emo .emo-answer .lsf-choice,.emo .emo-answer .lsf-choice__item{margin:0;padding:0;width:100%;height:100%}
.emo .emo-answer label{display:flex;align-items:center;width:100%;min-width:0;margin:0;padding:var(--pad);border:1px solid var(--line);border-radius:10px;line-height:1.5;font-size:var(--font);color:var(--ink)}
.emo .emo-answer label:hover{border-color:var(--accent);background:var(--card)}
.emo .emo-pick label:has(input:checked){border-color:var(--accent);background:var(--picked);box-shadow:0 0 0 1px var(--accent)}
.emo .emo-answer .ant-radio,.emo .emo-answer .ant-checkbox{top:0;align-self:center}
.emo .emo-answer :is(.ant-radio,.ant-checkbox) + span{flex:1;min-width:0;padding:0 0 0 10px}
.emo .emo-answer :is(.ant-radio,.ant-checkbox) + span span:not(span span span){display:block;unicode-bidi:plaintext;text-align:left;white-space:normal;overflow-wrap:anywhere}
.emo .emo-answer .lsf-hint{position:static;float:right;margin-left:6px;font:13px / calc(var(--font) * 1.5) monospace;color:var(--soft)}
.emo-other{display:none;order:1000;grid-column:1 / -1}
.emo .emo-other label{border-style:dashed;color:var(--soft)}
.emo-pick .lsf-choice{display:var(--rest,block);order:1001}
.emo-pick .lsf-choice:has(input:checked){display:block}
.emo:has(.emo-rank input:checked){--rest:none}
.emo:has(.emo-rank input:checked) .emo-other{display:block}
.emo-answer:has(.emo-other input:checked,.lsf-choice_hidden){--rest:block}
.emo:has(.emo-rank1 .lsf-choice:nth-child(1) input:checked) .emo-pick .lsf-choice:nth-child(1){display:block;order:1;grid-column:1 / -1}
.emo:has(.emo-rank1 .lsf-choice:nth-child(2) input:checked) .emo-pick .lsf-choice:nth-child(2){display:block;order:1;grid-column:1 / -1}
.emo:has(.emo-rank1 .lsf-choice:nth-child(3) input:checked) .emo-pick .lsf-choice:nth-child(3){display:block;order:1;grid-column:1 / -1}
.emo:has(.emo-rank1 .lsf-choice:nth-child(4) input:checked) .emo-pick .lsf-choice:nth-child(4){display:block;order:1;grid-column:1 / -1}
.emo:has(.emo-rank2 .lsf-choice:nth-child(1) input:checked) .emo-pick .lsf-choice:nth-child(1){display:block;order:2;grid-column:1 / -1}
.emo:has(.emo-rank2 .lsf-choice:nth-child(2) input:checked) .emo-pick .lsf-choice:nth-child(2){display:block;order:2;grid-column:1 / -1}
.emo:has(.emo-rank2 .lsf-choice:nth-child(3) input:checked) .emo-pick .lsf-choice:nth-child(3){display:block;order:2;grid-column:1 / -1}
.emo:has(.emo-rank2 .lsf-choice:nth-child(4) input:checked) .emo-pick .lsf-choice:nth-child(4){display:block;order:2;grid-column:1 / -1}
</Style>
    <View className="emo-answer">
      <View className="emo-pick">
        <Choices name="mood" toName="body" required="true">
          <Choice value="Happy" alias="h" />
          <Choice value="Sad" alias="s" />
          <Choice value="Scared" alias="f" />
          <Choice value="Angry" alias="a" />
        </Choices>
      </View>
      <View className="emo-other">
        <Choices name="more" toName="body">
          <Choice value="Other" hotkey="h" hint="Show the rest of the emotions." />
        </Choices>
      </View>
    </View>
    <View className="emo-rank emo-rank1">
      <Choices name="rank1" toName="body">
        <Choice value="Happy" alias="h" hotkey="ctrl+alt+shift+f12" />
        <Choice value="Sad" alias="s" hotkey="ctrl+alt+shift+f12" />
        <Choice value="Scared" alias="f" hotkey="ctrl+alt+shift+f12" />
        <Choice value="Angry" alias="a" hotkey="ctrl+alt+shift+f12" />
      </Choices>
    </View>
    <View className="emo-rank emo-rank2">
      <Choices name="rank2" toName="body">
        <Choice value="Happy" alias="h" hotkey="ctrl+alt+shift+f12" />
        <Choice value="Sad" alias="s" hotkey="ctrl+alt+shift+f12" />
        <Choice value="Scared" alias="f" hotkey="ctrl+alt+shift+f12" />
        <Choice value="Angry" alias="a" hotkey="ctrl+alt+shift+f12" />
      </Choices>
    </View>
  </View>
</View>