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

    .emo{grid-template-columns:minmax(0,480px) auto;grid-template-rows:auto 1fr;justify-content:center}
    .emo-text .lsf-richtext__container{font-size:21px}
    .emo-answer{--size:min(clamp(470px,100vh - 150px,760px),100cqw - 270px);grid-area:1 / 2 / 3;align-self:start;position:sticky;top:0;margin-left:24px}
    .emo-panel{align-self:end}
    @container (max-width:740px){
    .emo-task{grid-area:1 / 1 / 2 / 3}
    .emo-text{padding:8px;max-height:25vh;overflow-y:auto}
    .emo-answer{--size:min(clamp(470px,100vh - 330px,760px),100cqw);grid-area:2 / 1 / 3 / 3;position:static;margin:0 auto}
    .emo-panel{grid-area:3 / 1 / 4 / 3}
    }
    .emo-pick .lsf-choices{position:relative;width:var(--size);height:var(--size);margin:0}
    .emo .emo-pick .lsf-choice,.emo .emo-pick .lsf-choice__item,.emo .emo-pick label{position:absolute;inset:0;margin:0;padding:0}
    .emo-pick .lsf-choice{clip-path:var(--shape);background:color-mix(in srgb,var(--colour) var(--lit,var(--unlit,100%)),#e6e4df)}
    .emo-pick .lsf-choice:hover{background:var(--colour);filter:brightness(.93)}
    .emo .emo-pick .ant-radio{position:absolute;left:var(--x);top:var(--y);opacity:0}
    .emo .emo-pick .lsf-hint{display:none}
    .emo .emo-pick .ant-radio + span{position:absolute;left:var(--x);top:var(--y);padding:0;transform:translate(-50%,-50%) rotate(var(--turn))}
    .emo-pick .ant-radio + span span{display:block}
    .emo-name{font-size:calc(var(--size) / 38);font-weight:500;line-height:1;text-align:center;white-space:nowrap;color:#161616}
    .emo-name kbd{display:block;font:400 .85em / 1 monospace;opacity:.75}
    .emo-pick .lsf-choice:has(input:checked){background:#3347a0}
    .emo-pick .lsf-choice:has(input:checked) .emo-name{color:#fff}
    .emo-pick .lsf-choice:nth-child(1){--shape:polygon(40.3% 26.1%,42.7% 25.3%,45.1% 24.7%,47.5% 24.3%,50.0% 24.2%,52.5% 24.3%,54.9% 24.7%,57.3% 25.3%,59.7% 26.1%,52.4% 43.7%,51.8% 43.5%,51.2% 43.4%,50.6% 43.3%,50.0% 43.3%,49.4% 43.3%,48.8% 43.4%,48.2% 43.5%,47.6% 43.7%);--colour:hsl(50,80%,88%);--x:50.0%;--y:28.2%;--turn:0deg;--lit:var(--joy)}
    .emo-pick .lsf-choice:nth-child(2){--shape:polygon(36.9% 17.8%,40.0% 16.7%,43.3% 15.8%,46.6% 15.4%,50.0% 15.2%,53.4% 15.4%,56.7% 15.8%,60.0% 16.7%,63.1% 17.8%,59.8% 25.7%,57.5% 24.9%,55.0% 24.3%,52.5% 23.9%,50.0% 23.8%,47.5% 23.9%,45.0% 24.3%,42.5% 24.9%,40.2% 25.7%);--colour:hsl(50,80%,78%);--x:50.0%;--y:19.5%;--turn:0deg;--lit:var(--joy)}
    .emo-pick .lsf-choice:nth-child(3){--shape:polygon(33.6% 9.9%,37.6% 8.5%,41.7% 7.5%,45.8% 6.9%,50.0% 6.7%,54.2% 6.9%,58.3% 7.5%,62.4% 8.5%,66.4% 9.9%,63.3% 17.4%,60.1% 16.3%,56.8% 15.5%,53.4% 15.0%,50.0% 14.8%,46.6% 15.0%,43.2% 15.5%,39.9% 16.3%,36.7% 17.4%);--colour:hsl(50,80%,68%);--x:50.0%;--y:10.8%;--turn:0deg;--lit:var(--joy)}
    .emo-pick .lsf-choice:nth-child(4){--shape:polygon(60.1% 26.2%,62.3% 27.3%,64.4% 28.6%,66.4% 30.1%,68.2% 31.8%,69.9% 33.6%,71.4% 35.6%,72.7% 37.7%,73.8% 39.9%,56.1% 47.3%,55.8% 46.7%,55.5% 46.2%,55.1% 45.7%,54.7% 45.3%,54.3% 44.9%,53.8% 44.5%,53.3% 44.2%,52.7% 43.9%);--colour:hsl(85,80%,88%);--x:61.5%;--y:38.5%;--turn:-45.0deg;--lit:var(--trust)}
    .emo-pick .lsf-choice:nth-child(5){--shape:polygon(63.5% 17.9%,66.5% 19.4%,69.4% 21.1%,72.1% 23.1%,74.6% 25.4%,76.9% 27.9%,78.9% 30.6%,80.6% 33.5%,82.1% 36.5%,74.1% 39.8%,73.0% 37.5%,71.7% 35.4%,70.2% 33.3%,68.5% 31.5%,66.7% 29.8%,64.6% 28.3%,62.5% 27.0%,60.2% 25.9%);--colour:hsl(85,80%,78%);--x:71.6%;--y:28.4%;--turn:45.0deg;--lit:var(--trust)}
    .emo-pick .lsf-choice:nth-child(6){--shape:polygon(66.8% 10.1%,70.5% 11.9%,74.1% 14.1%,77.5% 16.6%,80.6% 19.4%,83.4% 22.5%,85.9% 25.9%,88.1% 29.5%,89.9% 33.2%,82.4% 36.3%,81.0% 33.3%,79.2% 30.4%,77.2% 27.6%,74.9% 25.1%,72.4% 22.8%,69.6% 20.8%,66.7% 19.0%,63.7% 17.6%);--colour:hsl(85,80%,68%);--x:77.8%;--y:22.2%;--turn:45.0deg;--lit:var(--trust)}
    .emo-pick .lsf-choice:nth-child(7){--shape:polygon(73.9% 40.3%,74.7% 42.7%,75.3% 45.1%,75.7% 47.5%,75.8% 50.0%,75.7% 52.5%,75.3% 54.9%,74.7% 57.3%,73.9% 59.7%,56.3% 52.4%,56.5% 51.8%,56.6% 51.2%,56.7% 50.6%,56.7% 50.0%,56.7% 49.4%,56.6% 48.8%,56.5% 48.2%,56.3% 47.6%);--colour:hsl(140,80%,88%);--x:66.2%;--y:50.0%;--turn:0deg;--lit:var(--fear)}
    .emo-pick .lsf-choice:nth-child(8){--shape:polygon(82.2% 36.9%,83.3% 40.0%,84.2% 43.3%,84.6% 46.6%,84.8% 50.0%,84.6% 53.4%,84.2% 56.7%,83.3% 60.0%,82.2% 63.1%,74.3% 59.8%,75.1% 57.5%,75.7% 55.0%,76.1% 52.5%,76.2% 50.0%,76.1% 47.5%,75.7% 45.0%,75.1% 42.5%,74.3% 40.2%);--colour:hsl(140,80%,78%);--x:80.5%;--y:50.0%;--turn:0deg;--lit:var(--fear)}
    .emo-pick .lsf-choice:nth-child(9){--shape:polygon(90.1% 33.6%,91.5% 37.6%,92.5% 41.7%,93.1% 45.8%,93.3% 50.0%,93.1% 54.2%,92.5% 58.3%,91.5% 62.4%,90.1% 66.4%,82.6% 63.3%,83.7% 60.1%,84.5% 56.8%,85.0% 53.4%,85.2% 50.0%,85.0% 46.6%,84.5% 43.2%,83.7% 39.9%,82.6% 36.7%);--colour:hsl(140,80%,68%);--x:89.2%;--y:50.0%;--turn:0deg;--lit:var(--fear)}
    .emo-pick .lsf-choice:nth-child(10){--shape:polygon(73.8% 60.1%,72.7% 62.3%,71.4% 64.4%,69.9% 66.4%,68.2% 68.2%,66.4% 69.9%,64.4% 71.4%,62.3% 72.7%,60.1% 73.8%,52.7% 56.1%,53.3% 55.8%,53.8% 55.5%,54.3% 55.1%,54.7% 54.7%,55.1% 54.3%,55.5% 53.8%,55.8% 53.3%,56.1% 52.7%);--colour:hsl(190,80%,88%);--x:61.5%;--y:61.5%;--turn:45.0deg;--lit:var(--surprise)}
    .emo-pick .lsf-choice:nth-child(11){--shape:polygon(82.1% 63.5%,80.6% 66.5%,78.9% 69.4%,76.9% 72.1%,74.6% 74.6%,72.1% 76.9%,69.4% 78.9%,66.5% 80.6%,63.5% 82.1%,60.2% 74.1%,62.5% 73.0%,64.6% 71.7%,66.7% 70.2%,68.5% 68.5%,70.2% 66.7%,71.7% 64.6%,73.0% 62.5%,74.1% 60.2%);--colour:hsl(190,80%,78%);--x:71.6%;--y:71.6%;--turn:-45.0deg;--lit:var(--surprise)}
    .emo-pick .lsf-choice:nth-child(12){--shape:polygon(89.9% 66.8%,88.1% 70.5%,85.9% 74.1%,83.4% 77.5%,80.6% 80.6%,77.5% 83.4%,74.1% 85.9%,70.5% 88.1%,66.8% 89.9%,63.7% 82.4%,66.7% 81.0%,69.6% 79.2%,72.4% 77.2%,74.9% 74.9%,77.2% 72.4%,79.2% 69.6%,81.0% 66.7%,82.4% 63.7%);--colour:hsl(190,80%,68%);--x:77.8%;--y:77.8%;--turn:-45.0deg;--lit:var(--surprise)}
    .emo-pick .lsf-choice:nth-child(13){--shape:polygon(59.7% 73.9%,57.3% 74.7%,54.9% 75.3%,52.5% 75.7%,50.0% 75.8%,47.5% 75.7%,45.1% 75.3%,42.7% 74.7%,40.3% 73.9%,47.6% 56.3%,48.2% 56.5%,48.8% 56.6%,49.4% 56.7%,50.0% 56.7%,50.6% 56.7%,51.2% 56.6%,51.8% 56.5%,52.4% 56.3%);--colour:hsl(220,80%,88%);--x:50.0%;--y:71.8%;--turn:0deg;--lit:var(--sadness)}
    .emo-pick .lsf-choice:nth-child(14){--shape:polygon(63.1% 82.2%,60.0% 83.3%,56.7% 84.2%,53.4% 84.6%,50.0% 84.8%,46.6% 84.6%,43.3% 84.2%,40.0% 83.3%,36.9% 82.2%,40.2% 74.3%,42.5% 75.1%,45.0% 75.7%,47.5% 76.1%,50.0% 76.2%,52.5% 76.1%,55.0% 75.7%,57.5% 75.1%,59.8% 74.3%);--colour:hsl(220,80%,78%);--x:50.0%;--y:80.5%;--turn:0deg;--lit:var(--sadness)}
    .emo-pick .lsf-choice:nth-child(15){--shape:polygon(66.4% 90.1%,62.4% 91.5%,58.3% 92.5%,54.2% 93.1%,50.0% 93.3%,45.8% 93.1%,41.7% 92.5%,37.6% 91.5%,33.6% 90.1%,36.7% 82.6%,39.9% 83.7%,43.2% 84.5%,46.6% 85.0%,50.0% 85.2%,53.4% 85.0%,56.8% 84.5%,60.1% 83.7%,63.3% 82.6%);--colour:hsl(220,80%,68%);--x:50.0%;--y:89.2%;--turn:0deg;--lit:var(--sadness)}
    .emo-pick .lsf-choice:nth-child(16){--shape:polygon(39.9% 73.8%,37.7% 72.7%,35.6% 71.4%,33.6% 69.9%,31.8% 68.2%,30.1% 66.4%,28.6% 64.4%,27.3% 62.3%,26.2% 60.1%,43.9% 52.7%,44.2% 53.3%,44.5% 53.8%,44.9% 54.3%,45.3% 54.7%,45.7% 55.1%,46.2% 55.5%,46.7% 55.8%,47.3% 56.1%);--colour:hsl(285,80%,88%);--x:38.5%;--y:61.5%;--turn:-45.0deg;--lit:var(--disgust)}
    .emo-pick .lsf-choice:nth-child(17){--shape:polygon(36.5% 82.1%,33.5% 80.6%,30.6% 78.9%,27.9% 76.9%,25.4% 74.6%,23.1% 72.1%,21.1% 69.4%,19.4% 66.5%,17.9% 63.5%,25.9% 60.2%,27.0% 62.5%,28.3% 64.6%,29.8% 66.7%,31.5% 68.5%,33.3% 70.2%,35.4% 71.7%,37.5% 73.0%,39.8% 74.1%);--colour:hsl(285,80%,78%);--x:28.4%;--y:71.6%;--turn:45.0deg;--lit:var(--disgust)}
    .emo-pick .lsf-choice:nth-child(18){--shape:polygon(33.2% 89.9%,29.5% 88.1%,25.9% 85.9%,22.5% 83.4%,19.4% 80.6%,16.6% 77.5%,14.1% 74.1%,11.9% 70.5%,10.1% 66.8%,17.6% 63.7%,19.0% 66.7%,20.8% 69.6%,22.8% 72.4%,25.1% 74.9%,27.6% 77.2%,30.4% 79.2%,33.3% 81.0%,36.3% 82.4%);--colour:hsl(285,80%,68%);--x:22.2%;--y:77.8%;--turn:45.0deg;--lit:var(--disgust)}
    .emo-pick .lsf-choice:nth-child(19){--shape:polygon(26.1% 59.7%,25.3% 57.3%,24.7% 54.9%,24.3% 52.5%,24.2% 50.0%,24.3% 47.5%,24.7% 45.1%,25.3% 42.7%,26.1% 40.3%,43.7% 47.6%,43.5% 48.2%,43.4% 48.8%,43.3% 49.4%,43.3% 50.0%,43.3% 50.6%,43.4% 51.2%,43.5% 51.8%,43.7% 52.4%);--colour:hsl(355,80%,88%);--x:33.8%;--y:50.0%;--turn:0deg;--lit:var(--anger)}
    .emo-pick .lsf-choice:nth-child(20){--shape:polygon(17.8% 63.1%,16.7% 60.0%,15.8% 56.7%,15.4% 53.4%,15.2% 50.0%,15.4% 46.6%,15.8% 43.3%,16.7% 40.0%,17.8% 36.9%,25.7% 40.2%,24.9% 42.5%,24.3% 45.0%,23.9% 47.5%,23.8% 50.0%,23.9% 52.5%,24.3% 55.0%,24.9% 57.5%,25.7% 59.8%);--colour:hsl(355,80%,78%);--x:19.5%;--y:50.0%;--turn:0deg;--lit:var(--anger)}
    .emo-pick .lsf-choice:nth-child(21){--shape:polygon(9.9% 66.4%,8.5% 62.4%,7.5% 58.3%,6.9% 54.2%,6.7% 50.0%,6.9% 45.8%,7.5% 41.7%,8.5% 37.6%,9.9% 33.6%,17.4% 36.7%,16.3% 39.9%,15.5% 43.2%,15.0% 46.6%,14.8% 50.0%,15.0% 53.4%,15.5% 56.8%,16.3% 60.1%,17.4% 63.3%);--colour:hsl(355,80%,68%);--x:10.8%;--y:50.0%;--turn:0deg;--lit:var(--anger)}
    .emo-pick .lsf-choice:nth-child(22){--shape:polygon(26.2% 39.9%,27.3% 37.7%,28.6% 35.6%,30.1% 33.6%,31.8% 31.8%,33.6% 30.1%,35.6% 28.6%,37.7% 27.3%,39.9% 26.2%,47.3% 43.9%,46.7% 44.2%,46.2% 44.5%,45.7% 44.9%,45.3% 45.3%,44.9% 45.7%,44.5% 46.2%,44.2% 46.7%,43.9% 47.3%);--colour:hsl(28,80%,88%);--x:38.5%;--y:38.5%;--turn:45.0deg;--lit:var(--anticipation)}
    .emo-pick .lsf-choice:nth-child(23){--shape:polygon(17.9% 36.5%,19.4% 33.5%,21.1% 30.6%,23.1% 27.9%,25.4% 25.4%,27.9% 23.1%,30.6% 21.1%,33.5% 19.4%,36.5% 17.9%,39.8% 25.9%,37.5% 27.0%,35.4% 28.3%,33.3% 29.8%,31.5% 31.5%,29.8% 33.3%,28.3% 35.4%,27.0% 37.5%,25.9% 39.8%);--colour:hsl(28,80%,78%);--x:28.4%;--y:28.4%;--turn:-45.0deg;--lit:var(--anticipation)}
    .emo-pick .lsf-choice:nth-child(24){--shape:polygon(10.1% 33.2%,11.9% 29.5%,14.1% 25.9%,16.6% 22.5%,19.4% 19.4%,22.5% 16.6%,25.9% 14.1%,29.5% 11.9%,33.2% 10.1%,36.3% 17.6%,33.3% 19.0%,30.4% 20.8%,27.6% 22.8%,25.1% 25.1%,22.8% 27.6%,20.8% 30.4%,19.0% 33.3%,17.6% 36.3%);--colour:hsl(28,80%,68%);--x:22.2%;--y:22.2%;--turn:-45.0deg;--lit:var(--anticipation)}
    .emo-pick .lsf-choice:nth-child(25){--shape:polygon(54.1% 0.4%,57.9% 0.8%,61.7% 1.6%,65.4% 2.7%,69.1% 4.0%,72.6% 5.6%,75.9% 7.5%,79.2% 9.6%,82.2% 12.0%,78.2% 16.6%,75.6% 14.6%,72.7% 12.7%,69.8% 11.0%,66.7% 9.6%,63.6% 8.5%,60.3% 7.5%,57.0% 6.9%,53.6% 6.5%);--colour:color-mix(in srgb,hsl(50,70%,84%),hsl(85,70%,84%));--x:67.7%;--y:7.3%;--turn:22.5deg;--lit:var(--suggested)}
    .emo-pick .lsf-choice:nth-child(26){--shape:polygon(88.0% 17.8%,90.4% 20.8%,92.5% 24.1%,94.4% 27.4%,96.0% 30.9%,97.3% 34.6%,98.4% 38.3%,99.2% 42.1%,99.6% 45.9%,93.5% 46.4%,93.1% 43.0%,92.5% 39.7%,91.5% 36.4%,90.4% 33.3%,89.0% 30.2%,87.3% 27.3%,85.4% 24.4%,83.4% 21.8%);--colour:color-mix(in srgb,hsl(85,70%,84%),hsl(140,70%,84%));--x:92.7%;--y:32.3%;--turn:67.5deg;--lit:var(--suggested)}
    .emo-pick .lsf-choice:nth-child(27){--shape:polygon(99.6% 54.1%,99.2% 57.9%,98.4% 61.7%,97.3% 65.4%,96.0% 69.1%,94.4% 72.6%,92.5% 75.9%,90.4% 79.2%,88.0% 82.2%,83.4% 78.2%,85.4% 75.6%,87.3% 72.7%,89.0% 69.8%,90.4% 66.7%,91.5% 63.6%,92.5% 60.3%,93.1% 57.0%,93.5% 53.6%);--colour:color-mix(in srgb,hsl(140,70%,84%),hsl(190,70%,84%));--x:92.7%;--y:67.7%;--turn:-67.5deg;--lit:var(--suggested)}
    .emo-pick .lsf-choice:nth-child(28){--shape:polygon(82.2% 88.0%,79.2% 90.4%,75.9% 92.5%,72.6% 94.4%,69.1% 96.0%,65.4% 97.3%,61.7% 98.4%,57.9% 99.2%,54.1% 99.6%,53.6% 93.5%,57.0% 93.1%,60.3% 92.5%,63.6% 91.5%,66.7% 90.4%,69.8% 89.0%,72.7% 87.3%,75.6% 85.4%,78.2% 83.4%);--colour:color-mix(in srgb,hsl(190,70%,84%),hsl(220,70%,84%));--x:67.7%;--y:92.7%;--turn:-22.5deg;--lit:var(--suggested)}
    .emo-pick .lsf-choice:nth-child(29){--shape:polygon(45.9% 99.6%,42.1% 99.2%,38.3% 98.4%,34.6% 97.3%,30.9% 96.0%,27.4% 94.4%,24.1% 92.5%,20.8% 90.4%,17.8% 88.0%,21.8% 83.4%,24.4% 85.4%,27.3% 87.3%,30.2% 89.0%,33.3% 90.4%,36.4% 91.5%,39.7% 92.5%,43.0% 93.1%,46.4% 93.5%);--colour:color-mix(in srgb,hsl(220,70%,84%),hsl(285,70%,84%));--x:32.3%;--y:92.7%;--turn:22.5deg;--lit:var(--suggested)}
    .emo-pick .lsf-choice:nth-child(30){--shape:polygon(12.0% 82.2%,9.6% 79.2%,7.5% 75.9%,5.6% 72.6%,4.0% 69.1%,2.7% 65.4%,1.6% 61.7%,0.8% 57.9%,0.4% 54.1%,6.5% 53.6%,6.9% 57.0%,7.5% 60.3%,8.5% 63.6%,9.6% 66.7%,11.0% 69.8%,12.7% 72.7%,14.6% 75.6%,16.6% 78.2%);--colour:color-mix(in srgb,hsl(285,70%,84%),hsl(355,70%,84%));--x:7.3%;--y:67.7%;--turn:67.5deg;--lit:var(--suggested)}
    .emo-pick .lsf-choice:nth-child(31){--shape:polygon(0.4% 45.9%,0.8% 42.1%,1.6% 38.3%,2.7% 34.6%,4.0% 30.9%,5.6% 27.4%,7.5% 24.1%,9.6% 20.8%,12.0% 17.8%,16.6% 21.8%,14.6% 24.4%,12.7% 27.3%,11.0% 30.2%,9.6% 33.3%,8.5% 36.4%,7.5% 39.7%,6.9% 43.0%,6.5% 46.4%);--colour:color-mix(in srgb,hsl(355,70%,84%),hsl(28,70%,84%));--x:7.3%;--y:32.3%;--turn:-67.5deg;--lit:var(--suggested)}
    .emo-pick .lsf-choice:nth-child(32){--shape:polygon(17.8% 12.0%,20.8% 9.6%,24.1% 7.5%,27.4% 5.6%,30.9% 4.0%,34.6% 2.7%,38.3% 1.6%,42.1% 0.8%,45.9% 0.4%,46.4% 6.5%,43.0% 6.9%,39.7% 7.5%,36.4% 8.5%,33.3% 9.6%,30.2% 11.0%,27.3% 12.7%,24.4% 14.6%,21.8% 16.6%);--colour:color-mix(in srgb,hsl(28,70%,84%),hsl(50,70%,84%));--x:32.3%;--y:7.3%;--turn:-22.5deg;--lit:var(--suggested)}
    .emo-pick .lsf-choice:nth-child(33){--shape:circle(6.3%);--colour:hsl(215,18%,74%);--x:50%;--y:50%;--turn:0deg;--lit:var(--neutral)}
    .emo:has(.emo-rank .lsf-choice input:checked){--unlit:16%}
    .emo:has(.emo-rank .lsf-choice:nth-child(1) input:checked){--joy:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(1) input:checked) .emo-pick .lsf-choice:nth-child(1){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(1) input:checked) .emo-pick .lsf-choice:nth-child(1) .emo-name{font-weight:700;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(2) input:checked){--joy:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(2) input:checked) .emo-pick .lsf-choice:nth-child(2){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(2) input:checked) .emo-pick .lsf-choice:nth-child(2) .emo-name{font-weight:700;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(3) input:checked){--joy:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(3) input:checked) .emo-pick .lsf-choice:nth-child(3){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(3) input:checked) .emo-pick .lsf-choice:nth-child(3) .emo-name{font-weight:700;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(4) input:checked){--trust:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(4) input:checked) .emo-pick .lsf-choice:nth-child(4){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(4) input:checked) .emo-pick .lsf-choice:nth-child(4) .emo-name{font-weight:700;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(5) input:checked){--trust:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(5) input:checked) .emo-pick .lsf-choice:nth-child(5){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(5) input:checked) .emo-pick .lsf-choice:nth-child(5) .emo-name{font-weight:700;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(6) input:checked){--trust:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(6) input:checked) .emo-pick .lsf-choice:nth-child(6){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(6) input:checked) .emo-pick .lsf-choice:nth-child(6) .emo-name{font-weight:700;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(7) input:checked){--fear:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(7) input:checked) .emo-pick .lsf-choice:nth-child(7){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(7) input:checked) .emo-pick .lsf-choice:nth-child(7) .emo-name{font-weight:700;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(8) input:checked){--fear:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(8) input:checked) .emo-pick .lsf-choice:nth-child(8){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(8) input:checked) .emo-pick .lsf-choice:nth-child(8) .emo-name{font-weight:700;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(9) input:checked){--fear:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(9) input:checked) .emo-pick .lsf-choice:nth-child(9){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(9) input:checked) .emo-pick .lsf-choice:nth-child(9) .emo-name{font-weight:700;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(10) input:checked){--surprise:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(10) input:checked) .emo-pick .lsf-choice:nth-child(10){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(10) input:checked) .emo-pick .lsf-choice:nth-child(10) .emo-name{font-weight:700;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(11) input:checked){--surprise:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(11) input:checked) .emo-pick .lsf-choice:nth-child(11){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(11) input:checked) .emo-pick .lsf-choice:nth-child(11) .emo-name{font-weight:700;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(12) input:checked){--surprise:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(12) input:checked) .emo-pick .lsf-choice:nth-child(12){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(12) input:checked) .emo-pick .lsf-choice:nth-child(12) .emo-name{font-weight:700;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(13) input:checked){--sadness:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(13) input:checked) .emo-pick .lsf-choice:nth-child(13){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(13) input:checked) .emo-pick .lsf-choice:nth-child(13) .emo-name{font-weight:700;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(14) input:checked){--sadness:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(14) input:checked) .emo-pick .lsf-choice:nth-child(14){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(14) input:checked) .emo-pick .lsf-choice:nth-child(14) .emo-name{font-weight:700;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(15) input:checked){--sadness:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(15) input:checked) .emo-pick .lsf-choice:nth-child(15){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(15) input:checked) .emo-pick .lsf-choice:nth-child(15) .emo-name{font-weight:700;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(16) input:checked){--disgust:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(16) input:checked) .emo-pick .lsf-choice:nth-child(16){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(16) input:checked) .emo-pick .lsf-choice:nth-child(16) .emo-name{font-weight:700;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(17) input:checked){--disgust:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(17) input:checked) .emo-pick .lsf-choice:nth-child(17){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(17) input:checked) .emo-pick .lsf-choice:nth-child(17) .emo-name{font-weight:700;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(18) input:checked){--disgust:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(18) input:checked) .emo-pick .lsf-choice:nth-child(18){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(18) input:checked) .emo-pick .lsf-choice:nth-child(18) .emo-name{font-weight:700;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(19) input:checked){--anger:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(19) input:checked) .emo-pick .lsf-choice:nth-child(19){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(19) input:checked) .emo-pick .lsf-choice:nth-child(19) .emo-name{font-weight:700;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(20) input:checked){--anger:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(20) input:checked) .emo-pick .lsf-choice:nth-child(20){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(20) input:checked) .emo-pick .lsf-choice:nth-child(20) .emo-name{font-weight:700;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(21) input:checked){--anger:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(21) input:checked) .emo-pick .lsf-choice:nth-child(21){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(21) input:checked) .emo-pick .lsf-choice:nth-child(21) .emo-name{font-weight:700;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(22) input:checked){--anticipation:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(22) input:checked) .emo-pick .lsf-choice:nth-child(22){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(22) input:checked) .emo-pick .lsf-choice:nth-child(22) .emo-name{font-weight:700;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(23) input:checked){--anticipation:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(23) input:checked) .emo-pick .lsf-choice:nth-child(23){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(23) input:checked) .emo-pick .lsf-choice:nth-child(23) .emo-name{font-weight:700;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(24) input:checked){--anticipation:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(24) input:checked) .emo-pick .lsf-choice:nth-child(24){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(24) input:checked) .emo-pick .lsf-choice:nth-child(24) .emo-name{font-weight:700;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(25) input:checked){--joy:100%;--trust:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(25) input:checked) .emo-pick .lsf-choice:nth-child(25){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(25) input:checked) .emo-pick .lsf-choice:nth-child(25) .emo-name{font-weight:700;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(26) input:checked){--trust:100%;--fear:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(26) input:checked) .emo-pick .lsf-choice:nth-child(26){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(26) input:checked) .emo-pick .lsf-choice:nth-child(26) .emo-name{font-weight:700;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(27) input:checked){--fear:100%;--surprise:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(27) input:checked) .emo-pick .lsf-choice:nth-child(27){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(27) input:checked) .emo-pick .lsf-choice:nth-child(27) .emo-name{font-weight:700;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(28) input:checked){--surprise:100%;--sadness:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(28) input:checked) .emo-pick .lsf-choice:nth-child(28){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(28) input:checked) .emo-pick .lsf-choice:nth-child(28) .emo-name{font-weight:700;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(29) input:checked){--sadness:100%;--disgust:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(29) input:checked) .emo-pick .lsf-choice:nth-child(29){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(29) input:checked) .emo-pick .lsf-choice:nth-child(29) .emo-name{font-weight:700;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(30) input:checked){--disgust:100%;--anger:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(30) input:checked) .emo-pick .lsf-choice:nth-child(30){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(30) input:checked) .emo-pick .lsf-choice:nth-child(30) .emo-name{font-weight:700;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(31) input:checked){--anger:100%;--anticipation:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(31) input:checked) .emo-pick .lsf-choice:nth-child(31){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(31) input:checked) .emo-pick .lsf-choice:nth-child(31) .emo-name{font-weight:700;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(32) input:checked){--anticipation:100%;--joy:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(32) input:checked) .emo-pick .lsf-choice:nth-child(32){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(32) input:checked) .emo-pick .lsf-choice:nth-child(32) .emo-name{font-weight:700;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(33) input:checked){--neutral:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(33) input:checked) .emo-pick .lsf-choice:nth-child(33){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(33) input:checked) .emo-pick .lsf-choice:nth-child(33) .emo-name{font-weight:700;text-decoration:underline}

  </Style>
  <View className="emo">
    <View className="emo-task">
      <View className="emo-text"><Text name="text" value="$text"/></View>
      <Header value="Which is the dominant emotion in this sentence?" style="margin:16px 4px 10px;font-size:17px;line-height:1.4"/>
    </View>
    <View className="emo-answer">
      <View className="emo-pick">
        <Choices name="emotion" toName="text" choice="single-radio" required="true" requiredMessage="Choose one emotion first.">
          <Choice value="serenity" hotkey="y" hint="Calm, content and at peace." html="&lt;span class=&#39;emo-name&#39;&gt;serenity&lt;kbd&gt;y&lt;/kbd&gt;&lt;/span&gt;"/>
          <Choice value="joy" hotkey="j" hint="Happy, pleased or glad about something good." html="&lt;span class=&#39;emo-name&#39;&gt;joy&lt;kbd&gt;j&lt;/kbd&gt;&lt;/span&gt;"/>
          <Choice value="ecstasy" hotkey="k" hint="Overwhelmed with joy." html="&lt;span class=&#39;emo-name&#39;&gt;ecstasy&lt;kbd&gt;k&lt;/kbd&gt;&lt;/span&gt;"/>
          <Choice value="acceptance" hotkey="q" hint="Open to someone or something, and at ease with it." html="&lt;span class=&#39;emo-name&#39;&gt;acceptance&lt;kbd&gt;q&lt;/kbd&gt;&lt;/span&gt;"/>
          <Choice value="trust" hotkey="t" hint="Confident that someone or something can be relied on." html="&lt;span class=&#39;emo-name&#39;&gt;trust&lt;kbd&gt;t&lt;/kbd&gt;&lt;/span&gt;"/>
          <Choice value="admiration" hotkey="x" hint="Impressed by someone or something, and full of respect." html="&lt;span class=&#39;emo-name&#39;&gt;admiration&lt;kbd&gt;x&lt;/kbd&gt;&lt;/span&gt;"/>
          <Choice value="apprehension" hotkey="h" hint="Uneasy about what may come." html="&lt;span class=&#39;emo-name&#39;&gt;apprehension&lt;kbd&gt;h&lt;/kbd&gt;&lt;/span&gt;"/>
          <Choice value="fear" hotkey="f" hint="Afraid or worried that something bad will happen." html="&lt;span class=&#39;emo-name&#39;&gt;fear&lt;kbd&gt;f&lt;/kbd&gt;&lt;/span&gt;"/>
          <Choice value="terror" hotkey="1" hint="Overwhelmed with fear." html="&lt;span class=&#39;emo-name&#39;&gt;terror&lt;kbd&gt;1&lt;/kbd&gt;&lt;/span&gt;"/>
          <Choice value="distraction" hotkey="2" hint="Briefly thrown by something unexpected." html="&lt;span class=&#39;emo-name&#39;&gt;distraction&lt;kbd&gt;2&lt;/kbd&gt;&lt;/span&gt;"/>
          <Choice value="surprise" hotkey="s" hint="Struck by something unexpected, whether good or bad." html="&lt;span class=&#39;emo-name&#39;&gt;surprise&lt;kbd&gt;s&lt;/kbd&gt;&lt;/span&gt;"/>
          <Choice value="amazement" hotkey="z" hint="Astonished by something hard to believe." html="&lt;span class=&#39;emo-name&#39;&gt;amazement&lt;kbd&gt;z&lt;/kbd&gt;&lt;/span&gt;"/>
          <Choice value="pensiveness" hotkey="p" hint="Quietly low, wistful or brooding." html="&lt;span class=&#39;emo-name&#39;&gt;pensiveness&lt;kbd&gt;p&lt;/kbd&gt;&lt;/span&gt;"/>
          <Choice value="sadness" hotkey="e" hint="Unhappy, hurt or let down by a loss or a setback." html="&lt;span class=&#39;emo-name&#39;&gt;sadness&lt;kbd&gt;e&lt;/kbd&gt;&lt;/span&gt;"/>
          <Choice value="grief" hotkey="g" hint="Deep sorrow, as after a death." html="&lt;span class=&#39;emo-name&#39;&gt;grief&lt;kbd&gt;g&lt;/kbd&gt;&lt;/span&gt;"/>
          <Choice value="boredom" hotkey="b" hint="Tired of something, and without interest in it." html="&lt;span class=&#39;emo-name&#39;&gt;boredom&lt;kbd&gt;b&lt;/kbd&gt;&lt;/span&gt;"/>
          <Choice value="disgust" hotkey="d" hint="Repelled by something foul, tasteless or immoral." html="&lt;span class=&#39;emo-name&#39;&gt;disgust&lt;kbd&gt;d&lt;/kbd&gt;&lt;/span&gt;"/>
          <Choice value="loathing" hotkey="l" hint="Intense disgust or hatred." html="&lt;span class=&#39;emo-name&#39;&gt;loathing&lt;kbd&gt;l&lt;/kbd&gt;&lt;/span&gt;"/>
          <Choice value="annoyance" hotkey="3" hint="Mildly angry, irritated or impatient." html="&lt;span class=&#39;emo-name&#39;&gt;annoyance&lt;kbd&gt;3&lt;/kbd&gt;&lt;/span&gt;"/>
          <Choice value="anger" hotkey="a" hint="Mad or hostile about a wrong, an insult or an obstacle." html="&lt;span class=&#39;emo-name&#39;&gt;anger&lt;kbd&gt;a&lt;/kbd&gt;&lt;/span&gt;"/>
          <Choice value="rage" hotkey="r" hint="Furious, with anger barely under control." html="&lt;span class=&#39;emo-name&#39;&gt;rage&lt;kbd&gt;r&lt;/kbd&gt;&lt;/span&gt;"/>
          <Choice value="interest" hotkey="4" hint="Attentive, and wanting to see what comes next." html="&lt;span class=&#39;emo-name&#39;&gt;interest&lt;kbd&gt;4&lt;/kbd&gt;&lt;/span&gt;"/>
          <Choice value="anticipation" hotkey="i" hint="Expecting something, or looking forward to it." html="&lt;span class=&#39;emo-name&#39;&gt;anticipation&lt;kbd&gt;i&lt;/kbd&gt;&lt;/span&gt;"/>
          <Choice value="vigilance" hotkey="v" hint="Keenly watchful and ready for what is coming." html="&lt;span class=&#39;emo-name&#39;&gt;vigilance&lt;kbd&gt;v&lt;/kbd&gt;&lt;/span&gt;"/>
          <Choice value="love" hotkey="5" hint="Warm affection for someone or something." html="&lt;span class=&#39;emo-name&#39;&gt;love&lt;kbd&gt;5&lt;/kbd&gt;&lt;/span&gt;"/>
          <Choice value="submission" hotkey="6" hint="Giving way to someone who is trusted and feared." html="&lt;span class=&#39;emo-name&#39;&gt;submission&lt;kbd&gt;6&lt;/kbd&gt;&lt;/span&gt;"/>
          <Choice value="awe" hotkey="w" hint="Wonder at something great, with a touch of fear." html="&lt;span class=&#39;emo-name&#39;&gt;awe&lt;kbd&gt;w&lt;/kbd&gt;&lt;/span&gt;"/>
          <Choice value="disapproval" hotkey="7" hint="Objecting to something, or thinking badly of it." html="&lt;span class=&#39;emo-name&#39;&gt;disapproval&lt;kbd&gt;7&lt;/kbd&gt;&lt;/span&gt;"/>
          <Choice value="remorse" hotkey="8" hint="Sorry for something that one did." html="&lt;span class=&#39;emo-name&#39;&gt;remorse&lt;kbd&gt;8&lt;/kbd&gt;&lt;/span&gt;"/>
          <Choice value="contempt" hotkey="c" hint="Looking down on someone with scorn." html="&lt;span class=&#39;emo-name&#39;&gt;contempt&lt;kbd&gt;c&lt;/kbd&gt;&lt;/span&gt;"/>
          <Choice value="aggressiveness" hotkey="9" hint="Ready to confront, threaten or attack." html="&lt;span class=&#39;emo-name&#39;&gt;aggressiveness&lt;kbd&gt;9&lt;/kbd&gt;&lt;/span&gt;"/>
          <Choice value="optimism" hotkey="o" hint="Hopeful that things will turn out well." html="&lt;span class=&#39;emo-name&#39;&gt;optimism&lt;kbd&gt;o&lt;/kbd&gt;&lt;/span&gt;"/>
          <Choice value="neutral" hotkey="n" hint="The text expresses no emotion." html="&lt;span class=&#39;emo-name&#39;&gt;neutral&lt;kbd&gt;n&lt;/kbd&gt;&lt;/span&gt;"/>
        </Choices>
      </View>
    </View>
    <View className="emo-rank emo-rank1">
      <Choices name="rank1" toName="text">
        <Choice value="serenity" hotkey="ctrl+alt+shift+f12"/>
        <Choice value="joy" hotkey="ctrl+alt+shift+f12"/>
        <Choice value="ecstasy" hotkey="ctrl+alt+shift+f12"/>
        <Choice value="acceptance" hotkey="ctrl+alt+shift+f12"/>
        <Choice value="trust" hotkey="ctrl+alt+shift+f12"/>
        <Choice value="admiration" hotkey="ctrl+alt+shift+f12"/>
        <Choice value="apprehension" hotkey="ctrl+alt+shift+f12"/>
        <Choice value="fear" hotkey="ctrl+alt+shift+f12"/>
        <Choice value="terror" hotkey="ctrl+alt+shift+f12"/>
        <Choice value="distraction" hotkey="ctrl+alt+shift+f12"/>
        <Choice value="surprise" hotkey="ctrl+alt+shift+f12"/>
        <Choice value="amazement" hotkey="ctrl+alt+shift+f12"/>
        <Choice value="pensiveness" hotkey="ctrl+alt+shift+f12"/>
        <Choice value="sadness" hotkey="ctrl+alt+shift+f12"/>
        <Choice value="grief" hotkey="ctrl+alt+shift+f12"/>
        <Choice value="boredom" hotkey="ctrl+alt+shift+f12"/>
        <Choice value="disgust" hotkey="ctrl+alt+shift+f12"/>
        <Choice value="loathing" hotkey="ctrl+alt+shift+f12"/>
        <Choice value="annoyance" hotkey="ctrl+alt+shift+f12"/>
        <Choice value="anger" hotkey="ctrl+alt+shift+f12"/>
        <Choice value="rage" hotkey="ctrl+alt+shift+f12"/>
        <Choice value="interest" hotkey="ctrl+alt+shift+f12"/>
        <Choice value="anticipation" hotkey="ctrl+alt+shift+f12"/>
        <Choice value="vigilance" hotkey="ctrl+alt+shift+f12"/>
        <Choice value="love" hotkey="ctrl+alt+shift+f12"/>
        <Choice value="submission" hotkey="ctrl+alt+shift+f12"/>
        <Choice value="awe" hotkey="ctrl+alt+shift+f12"/>
        <Choice value="disapproval" hotkey="ctrl+alt+shift+f12"/>
        <Choice value="remorse" hotkey="ctrl+alt+shift+f12"/>
        <Choice value="contempt" hotkey="ctrl+alt+shift+f12"/>
        <Choice value="aggressiveness" hotkey="ctrl+alt+shift+f12"/>
        <Choice value="optimism" hotkey="ctrl+alt+shift+f12"/>
        <Choice value="neutral" hotkey="ctrl+alt+shift+f12"/>
      </Choices>
    </View>
  </View>
</View>