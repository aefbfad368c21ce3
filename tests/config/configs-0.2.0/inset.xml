<View>
  <Header value="Support ticket" />
  <Text name="body" value="$review" />
  <Choices name="topic" toName="body">
    <Choice value="billing" hotkey="0" />
    <Choice value="delivery" />
  </Choices>
  <!-- Agreed in March -->
  <View className="emo" style="margin:0">
    <Style>
    .emo{--ink:var(--color-neutral-content,#262522);--soft:var(--color-neutral-content-subtler,#6b6860);--line:var(--color-neutral-border,#e1ded5);--card:var(--color-neutral-surface,#f9f8f6);--accent:var(--color-primary-border,#4c5fa9);--picked:var(--color-primary-background,#f0f3fe)}
    .emo{display:grid;gap:0 24px;margin:0 auto;padding:12px 8px;color:var(--ink)}
    .emo-rank{display:none}
    body:has(.emo) [class*=tooltip]{pointer-events:none}
    .emo-text{padding:18px 14px;border:1px solid var(--line);border-radius:12px;background:var(--card)}
    .emo-text .lsf-richtext__container{font-size:24px;line-height:1.4;overflow-wrap:anywhere}
    .emo-context,.emo-votes{margin:8px 4px;color:var(--soft)}
    .emo-panel{width:260px}
    .emo-panel img{max-width:100%}.emo{max-width:780px;grid-template-columns:minmax(0,1fr)}
    .emo-panel{grid-area:1 / 2 / 3}
    .emo-answer{grid-column:1;display:grid;gap:8px;align-content:start;grid-template-columns:repeat(2,minmax(0,1fr))}
    .emo-pick,.emo-pick .lsf-choices,.emo-other .lsf-choices{display:contents!important}
    .emo .emo-answer .lsf-choice,.emo .emo-answer .lsf-choice__item{margin:0;padding:0;width:100%}
    .emo .emo-answer label{display:flex;align-items:center;width:100%;margin:0;padding:11px 16px;border:1px solid var(--line);border-radius:10px;line-height:1.5;font-size:18px;color:var(--ink)}
    .emo .emo-answer label:hover{border-color:var(--accent);background:var(--card)}
    .emo .emo-pick label:has(input:checked){border-color:var(--accent);background:var(--picked);box-shadow:0 0 0 1px var(--accent)}
    .emo .emo-answer .ant-radio,.emo .emo-answer .ant-checkbox{top:0;align-self:center}
    .emo .emo-answer label span + span{flex:1;padding:0 0 0 10px}
    .emo .emo-answer label span + span span{display:flex;align-items:center;justify-content:space-between;gap:6px}
    .emo .emo-answer .lsf-hint{position:static;font-size:13px;font-family:monospace;color:var(--soft)}
    .emo-other{display:none;order:3;grid-column:1 / -1}
    .emo .emo-other label{border-style:dashed;color:var(--soft)}
    .emo-pick .lsf-choice{display:var(--rest,block);order:4}
    .emo-pick .lsf-choice:has(input:checked){display:block}
    .emo:has(.emo-rank .lsf-choice input:checked){--rest:none}
    .emo:has(.emo-rank .lsf-choice input:checked) .emo-other{display:block}
    .emo.emo:has(.emo-rank .lsf-choice input:checked):has(.emo-other input:checked){--rest:block}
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
          <Choice value="Other" hotkey="0" hint="Show the rest of the emotions." />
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