<View>
  <Style>
    /* EmoLabel screen 2. */
    .emo{--ink:var(--color-neutral-content,#262522);--soft:var(--color-neutral-content-subtler,#6b6860);--line:var(--color-neutral-border,#e1ded5);--card:var(--color-neutral-surface,#f9f8f6);--accent:var(--color-primary-border,#4c5fa9);--picked:var(--color-primary-background,#f0f3fe)}
    .emo{display:grid;color:var(--ink)}
    .emo-rank{display:none}
    .emo-answer:has(.emo-pick .lsf-choices_hidden),.emo-pick .lsf-choice_hidden{display:none!important}
    .emo{container-type:inline-size;width:100%;margin:0 auto}
    .emo-text{padding:18px 14px;border:1px solid var(--line);border-radius:12px;background:var(--card)}
    .emo-text .lsf-richtext__container{position:relative;font-size:24px;line-height:1.4}
    .emo-task .lsf-richtext__line{display:block;padding:0 8px;unicode-bidi:plaintext;text-align:start;overflow-wrap:anywhere}
    .emo-task .lsf-richtext__line + br{display:none}
    .emo-text .lsf-richtext__line{min-height:0;white-space:pre-line}
    .emo-text .lsf-richtext__line:not(:empty) + br + .lsf-richtext__line:empty{min-height:1em}
    .emo-text .lsf-richtext__container::before{content:'This text is empty.' / '';position:absolute;top:-12px;left:8px;height:clamp(0px,(1px - 100%) * 24,24px);overflow:hidden;font-size:16px;line-height:24px;font-style:italic;color:var(--soft)}
    .emo-context,.emo-votes{margin:8px 4px;color:var(--soft)}
    .emo-panel{width:260px;max-width:100%}
    .emo-panel img{max-width:100%}

    .emo{max-width:780px;padding:12px 8px;grid-template-columns:minmax(0,1fr) auto}
    .emo:has(.emo-panel){max-width:1060px}
    .emo-panel{grid-area:1 / 2 / 3;margin-left:24px}
    @container (max-width:640px){.emo-panel{grid-area:3 / 1;margin:16px 0 0}}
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

  </Style>
  <View className="emo">
    <View className="emo-task">
      <View className="emo-context"><Text name="context" value="$context"/></View>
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
          <Choice value="neutral" hotkey="n" hint="The text expresses no emotion."/>
        </Choices>
      </View>
      <View className="emo-other">
        <Choices name="more" toName="text">
          <Choice value="Other" hotkey="0" hint="Show the rest of the emotions."/>
        </Choices>
      </View>
    </View>
    <View className="emo-panel"><HyperText name="panel" inline="true" value="&lt;img alt=&#39;&#39; src=&#39;http://127.0.0.1:1/panel.svg?item=$item&#39;/&gt;"/></View>
    <View className="emo-rank emo-rank1">
      <Choices name="rank1" toName="text">
        <Choice value="joy" hotkey="ctrl+alt+shift+f12"/>
        <Choice value="fear" hotkey="ctrl+alt+shift+f12"/>
        <Choice value="anger" hotkey="ctrl+alt+shift+f12"/>
        <Choice value="neutral" hotkey="ctrl+alt+shift+f12"/>
      </Choices>
    </View>
  </View>
</View>