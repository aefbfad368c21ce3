<View>
  <Style>
    .emo{--ink:var(--color-neutral-content,#262522);--soft:var(--color-neutral-content-subtler,#6b6860);--line:var(--color-neutral-border,#e1ded5);--card:var(--color-neutral-surface,#f9f8f6);--accent:var(--color-primary-border,#4c5fa9);--picked:var(--color-primary-background,#f0f3fe)}
    .emo{display:grid;gap:0 24px;margin:0 auto;padding:12px 8px;color:var(--ink)}
    .emo-rank{display:none}
    body:has(.emo) [class*=tooltip]{pointer-events:none}
    .emo-text{padding:18px 14px;border:1px solid var(--line);border-radius:12px;background:var(--card)}
    .emo-text .lsf-richtext__container{font-size:24px;line-height:1.4;overflow-wrap:anywhere}
    .emo-context,.emo-votes{margin:8px 4px;color:var(--soft)}
    .emo-panel{width:260px}
    .emo-panel img{max-width:100%}
    .emo{max-width:780px;grid-template-columns:minmax(0,1fr)}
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
  </Style>
  <View className="emo">
    <View className="emo-task">
      <View className="emo-text"><Text name="text" value="$text"/></View>
      <View className="emo-votes"><Header value="The annotators' votes. Your answer decides." style="margin:0;font-size:14px"/><Text name="votes" value="$votes"/></View>
      <Header value="Which is the dominant emotion in this sentence?" style="margin:16px 4px 10px;font-size:17px;line-height:1.4"/>
    </View>
    <View className="emo-answer">
      <View className="emo-pick">
        <Choices name="emotion" toName="text" choice="single-radio" required="true" requiredMessage="Choose one emotion first.">
          <Choice value="joy" hotkey="j" hint="Happy, pleased or glad about something good."/>
          <Choice value="fear" hotkey="f" hint="Afraid or worried that something bad will happen."/>
          <Choice value="anger" hotkey="a" hint="Mad or hostile about a wrong, an insult or an obstacle."/>
          <Choice value="sadness" hotkey="s" hint="Unhappy, hurt or let down by a loss or a setback."/>
        </Choices>
      </View>
    </View>
  </View>
</View>