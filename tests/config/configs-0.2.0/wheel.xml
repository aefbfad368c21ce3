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
    .emo{--size:clamp(440px,100vh - 150px,760px);padding:0;grid-template-columns:minmax(200px,480px) var(--size);grid-template-rows:auto 1fr;justify-content:center}
    .emo-text .lsf-richtext__container{font-size:21px}
    .emo-answer{grid-area:1 / 2 / 3}
    .emo-panel{align-self:end}
    .emo-pick .lsf-choices{position:relative;width:var(--size);height:var(--size);margin:0}
    .emo .emo-pick .lsf-choice,.emo .emo-pick .lsf-choice__item,.emo .emo-pick label{position:absolute;inset:0;margin:0;padding:0}
    .emo-pick .lsf-choice{clip-path:var(--shape);background:color-mix(in srgb,var(--colour) var(--lit,var(--unlit,100%)),#e6e4df)}
    .emo-pick .lsf-choice:hover{background:var(--colour);filter:brightness(.93)}
    .emo .emo-pick .ant-radio{position:absolute;left:var(--x);top:var(--y);opacity:0}
    .emo-pick .lsf-hint{display:none}
    .emo .emo-pick .ant-radio + span{position:absolute;left:var(--x);top:var(--y);padding:0;transform:translate(-50%,-50%) rotate(var(--turn))}
    .emo-name{display:block;font-size:calc(var(--size) / 50);font-weight:600;line-height:1.1;text-align:center;white-space:nowrap;color:#161616}
    .emo-name kbd{display:block;font:400 .85em monospace;opacity:.65}
    .emo-pick .lsf-choice:has(input:checked){background:#3347a0}
    .emo-pick .lsf-choice:has(input:checked) .emo-name{color:#fff}
    .emo-pick .lsf-choice:nth-child(1){--shape:polygon(41.5% 28.9%,43.5% 28.1%,45.7% 27.6%,47.8% 27.3%,50.0% 27.2%,52.2% 27.3%,54.3% 27.6%,56.5% 28.1%,58.5% 28.9%,52.8% 42.8%,52.1% 42.6%,51.4% 42.4%,50.7% 42.3%,50.0% 42.3%,49.3% 42.3%,48.6% 42.4%,47.9% 42.6%,47.2% 42.8%);--colour:hsl(50,80%,88%);--x:50.0%;--y:34.8%;--turn:0deg;--lit:var(--joy)}
    .emo-pick .lsf-choice:nth-child(2){--shape:polygon(37.4% 19.2%,40.5% 18.1%,43.6% 17.3%,46.8% 16.9%,50.0% 16.7%,53.2% 16.9%,56.4% 17.3%,59.5% 18.1%,62.6% 19.2%,58.7% 28.5%,56.6% 27.8%,54.4% 27.2%,52.2% 26.9%,50.0% 26.8%,47.8% 26.9%,45.6% 27.2%,43.4% 27.8%,41.3% 28.5%);--colour:hsl(50,80%,78%);--x:50.0%;--y:21.8%;--turn:0deg;--lit:var(--joy)}
    .emo-pick .lsf-choice:nth-child(3){--shape:polygon(33.4% 9.5%,37.4% 8.0%,41.6% 7.0%,45.8% 6.4%,50.0% 6.2%,54.2% 6.4%,58.4% 7.0%,62.6% 8.0%,66.6% 9.5%,62.7% 18.8%,59.6% 17.7%,56.5% 16.9%,53.3% 16.5%,50.0% 16.3%,46.7% 16.5%,43.5% 16.9%,40.4% 17.7%,37.3% 18.8%);--colour:hsl(50,80%,68%);--x:50.0%;--y:11.2%;--turn:0deg;--lit:var(--joy)}
    .emo-pick .lsf-choice:nth-child(4){--shape:polygon(58.9% 29.0%,60.9% 30.0%,62.8% 31.1%,64.5% 32.4%,66.1% 33.9%,67.6% 35.5%,68.9% 37.2%,70.0% 39.1%,71.0% 41.1%,57.0% 46.9%,56.7% 46.2%,56.3% 45.6%,55.9% 45.1%,55.4% 44.6%,54.9% 44.1%,54.4% 43.7%,53.8% 43.3%,53.1% 43.0%);--colour:hsl(85,80%,88%);--x:60.8%;--y:39.2%;--turn:0deg;--lit:var(--trust)}
    .emo-pick .lsf-choice:nth-child(5){--shape:polygon(62.9% 19.3%,65.8% 20.7%,68.6% 22.4%,71.2% 24.3%,73.5% 26.5%,75.7% 28.8%,77.6% 31.4%,79.3% 34.2%,80.7% 37.1%,71.4% 40.9%,70.4% 38.9%,69.2% 37.0%,67.9% 35.2%,66.4% 33.6%,64.8% 32.1%,63.0% 30.8%,61.1% 29.6%,59.1% 28.6%);--colour:hsl(85,80%,78%);--x:70.0%;--y:30.0%;--turn:0deg;--lit:var(--trust)}
    .emo-pick .lsf-choice:nth-child(6){--shape:polygon(66.9% 9.6%,70.8% 11.4%,74.4% 13.6%,77.8% 16.2%,81.0% 19.0%,83.8% 22.2%,86.4% 25.6%,88.6% 29.2%,90.4% 33.1%,81.1% 36.9%,79.6% 34.0%,78.0% 31.2%,76.0% 28.6%,73.8% 26.2%,71.4% 24.0%,68.8% 22.0%,66.0% 20.4%,63.1% 18.9%);--colour:hsl(85,80%,68%);--x:77.4%;--y:22.6%;--turn:0deg;--lit:var(--trust)}
    .emo-pick .lsf-choice:nth-child(7){--shape:polygon(71.1% 41.5%,71.9% 43.5%,72.4% 45.7%,72.7% 47.8%,72.8% 50.0%,72.7% 52.2%,72.4% 54.3%,71.9% 56.5%,71.1% 58.5%,57.2% 52.8%,57.4% 52.1%,57.6% 51.4%,57.7% 50.7%,57.7% 50.0%,57.7% 49.3%,57.6% 48.6%,57.4% 47.9%,57.2% 47.2%);--colour:hsl(140,80%,88%);--x:65.2%;--y:50.0%;--turn:0deg;--lit:var(--fear)}
    .emo-pick .lsf-choice:nth-child(8){--shape:polygon(80.8% 37.4%,81.9% 40.5%,82.7% 43.6%,83.1% 46.8%,83.3% 50.0%,83.1% 53.2%,82.7% 56.4%,81.9% 59.5%,80.8% 62.6%,71.5% 58.7%,72.2% 56.6%,72.8% 54.4%,73.1% 52.2%,73.2% 50.0%,73.1% 47.8%,72.8% 45.6%,72.2% 43.4%,71.5% 41.3%);--colour:hsl(140,80%,78%);--x:78.2%;--y:50.0%;--turn:0deg;--lit:var(--fear)}
    .emo-pick .lsf-choice:nth-child(9){--shape:polygon(90.5% 33.4%,92.0% 37.4%,93.0% 41.6%,93.6% 45.8%,93.8% 50.0%,93.6% 54.2%,93.0% 58.4%,92.0% 62.6%,90.5% 66.6%,81.2% 62.7%,82.3% 59.6%,83.1% 56.5%,83.5% 53.3%,83.7% 50.0%,83.5% 46.7%,83.1% 43.5%,82.3% 40.4%,81.2% 37.3%);--colour:hsl(140,80%,68%);--x:88.8%;--y:50.0%;--turn:0deg;--lit:var(--fear)}
    .emo-pick .lsf-choice:nth-child(10){--shape:polygon(71.0% 58.9%,70.0% 60.9%,68.9% 62.8%,67.6% 64.5%,66.1% 66.1%,64.5% 67.6%,62.8% 68.9%,60.9% 70.0%,58.9% 71.0%,53.1% 57.0%,53.8% 56.7%,54.4% 56.3%,54.9% 55.9%,55.4% 55.4%,55.9% 54.9%,56.3% 54.4%,56.7% 53.8%,57.0% 53.1%);--colour:hsl(190,80%,88%);--x:60.8%;--y:60.8%;--turn:0deg;--lit:var(--surprise)}
    .emo-pick .lsf-choice:nth-child(11){--shape:polygon(80.7% 62.9%,79.3% 65.8%,77.6% 68.6%,75.7% 71.2%,73.5% 73.5%,71.2% 75.7%,68.6% 77.6%,65.8% 79.3%,62.9% 80.7%,59.1% 71.4%,61.1% 70.4%,63.0% 69.2%,64.8% 67.9%,66.4% 66.4%,67.9% 64.8%,69.2% 63.0%,70.4% 61.1%,71.4% 59.1%);--colour:hsl(190,80%,78%);--x:70.0%;--y:70.0%;--turn:0deg;--lit:var(--surprise)}
    .emo-pick .lsf-choice:nth-child(12){--shape:polygon(90.4% 66.9%,88.6% 70.8%,86.4% 74.4%,83.8% 77.8%,81.0% 81.0%,77.8% 83.8%,74.4% 86.4%,70.8% 88.6%,66.9% 90.4%,63.1% 81.1%,66.0% 79.6%,68.8% 78.0%,71.4% 76.0%,73.8% 73.8%,76.0% 71.4%,78.0% 68.8%,79.6% 66.0%,81.1% 63.1%);--colour:hsl(190,80%,68%);--x:77.4%;--y:77.4%;--turn:0deg;--lit:var(--surprise)}
    .emo-pick .lsf-choice:nth-child(13){--shape:polygon(58.5% 71.1%,56.5% 71.9%,54.3% 72.4%,52.2% 72.7%,50.0% 72.8%,47.8% 72.7%,45.7% 72.4%,43.5% 71.9%,41.5% 71.1%,47.2% 57.2%,47.9% 57.4%,48.6% 57.6%,49.3% 57.7%,50.0% 57.7%,50.7% 57.7%,51.4% 57.6%,52.1% 57.4%,52.8% 57.2%);--colour:hsl(220,80%,88%);--x:50.0%;--y:65.2%;--turn:0deg;--lit:var(--sadness)}
    .emo-pick .lsf-choice:nth-child(14){--shape:polygon(62.6% 80.8%,59.5% 81.9%,56.4% 82.7%,53.2% 83.1%,50.0% 83.3%,46.8% 83.1%,43.6% 82.7%,40.5% 81.9%,37.4% 80.8%,41.3% 71.5%,43.4% 72.2%,45.6% 72.8%,47.8% 73.1%,50.0% 73.2%,52.2% 73.1%,54.4% 72.8%,56.6% 72.2%,58.7% 71.5%);--colour:hsl(220,80%,78%);--x:50.0%;--y:78.2%;--turn:0deg;--lit:var(--sadness)}
    .emo-pick .lsf-choice:nth-child(15){--shape:polygon(66.6% 90.5%,62.6% 92.0%,58.4% 93.0%,54.2% 93.6%,50.0% 93.8%,45.8% 93.6%,41.6% 93.0%,37.4% 92.0%,33.4% 90.5%,37.3% 81.2%,40.4% 82.3%,43.5% 83.1%,46.7% 83.5%,50.0% 83.7%,53.3% 83.5%,56.5% 83.1%,59.6% 82.3%,62.7% 81.2%);--colour:hsl(220,80%,68%);--x:50.0%;--y:88.8%;--turn:0deg;--lit:var(--sadness)}
    .emo-pick .lsf-choice:nth-child(16){--shape:polygon(41.1% 71.0%,39.1% 70.0%,37.2% 68.9%,35.5% 67.6%,33.9% 66.1%,32.4% 64.5%,31.1% 62.8%,30.0% 60.9%,29.0% 58.9%,43.0% 53.1%,43.3% 53.8%,43.7% 54.4%,44.1% 54.9%,44.6% 55.4%,45.1% 55.9%,45.6% 56.3%,46.2% 56.7%,46.9% 57.0%);--colour:hsl(285,80%,88%);--x:39.2%;--y:60.8%;--turn:0deg;--lit:var(--disgust)}
    .emo-pick .lsf-choice:nth-child(17){--shape:polygon(37.1% 80.7%,34.2% 79.3%,31.4% 77.6%,28.8% 75.7%,26.5% 73.5%,24.3% 71.2%,22.4% 68.6%,20.7% 65.8%,19.3% 62.9%,28.6% 59.1%,29.6% 61.1%,30.8% 63.0%,32.1% 64.8%,33.6% 66.4%,35.2% 67.9%,37.0% 69.2%,38.9% 70.4%,40.9% 71.4%);--colour:hsl(285,80%,78%);--x:30.0%;--y:70.0%;--turn:0deg;--lit:var(--disgust)}
    .emo-pick .lsf-choice:nth-child(18){--shape:polygon(33.1% 90.4%,29.2% 88.6%,25.6% 86.4%,22.2% 83.8%,19.0% 81.0%,16.2% 77.8%,13.6% 74.4%,11.4% 70.8%,9.6% 66.9%,18.9% 63.1%,20.4% 66.0%,22.0% 68.8%,24.0% 71.4%,26.2% 73.8%,28.6% 76.0%,31.2% 78.0%,34.0% 79.6%,36.9% 81.1%);--colour:hsl(285,80%,68%);--x:22.6%;--y:77.4%;--turn:0deg;--lit:var(--disgust)}
    .emo-pick .lsf-choice:nth-child(19){--shape:polygon(28.9% 58.5%,28.1% 56.5%,27.6% 54.3%,27.3% 52.2%,27.2% 50.0%,27.3% 47.8%,27.6% 45.7%,28.1% 43.5%,28.9% 41.5%,42.8% 47.2%,42.6% 47.9%,42.4% 48.6%,42.3% 49.3%,42.3% 50.0%,42.3% 50.7%,42.4% 51.4%,42.6% 52.1%,42.8% 52.8%);--colour:hsl(355,80%,88%);--x:34.8%;--y:50.0%;--turn:0deg;--lit:var(--anger)}
    .emo-pick .lsf-choice:nth-child(20){--shape:polygon(19.2% 62.6%,18.1% 59.5%,17.3% 56.4%,16.9% 53.2%,16.7% 50.0%,16.9% 46.8%,17.3% 43.6%,18.1% 40.5%,19.2% 37.4%,28.5% 41.3%,27.8% 43.4%,27.2% 45.6%,26.9% 47.8%,26.8% 50.0%,26.9% 52.2%,27.2% 54.4%,27.8% 56.6%,28.5% 58.7%);--colour:hsl(355,80%,78%);--x:21.8%;--y:50.0%;--turn:0deg;--lit:var(--anger)}
    .emo-pick .lsf-choice:nth-child(21){--shape:polygon(9.5% 66.6%,8.0% 62.6%,7.0% 58.4%,6.4% 54.2%,6.2% 50.0%,6.4% 45.8%,7.0% 41.6%,8.0% 37.4%,9.5% 33.4%,18.8% 37.3%,17.7% 40.4%,16.9% 43.5%,16.5% 46.7%,16.3% 50.0%,16.5% 53.3%,16.9% 56.5%,17.7% 59.6%,18.8% 62.7%);--colour:hsl(355,80%,68%);--x:11.2%;--y:50.0%;--turn:0deg;--lit:var(--anger)}
    .emo-pick .lsf-choice:nth-child(22){--shape:polygon(29.0% 41.1%,30.0% 39.1%,31.1% 37.2%,32.4% 35.5%,33.9% 33.9%,35.5% 32.4%,37.2% 31.1%,39.1% 30.0%,41.1% 29.0%,46.9% 43.0%,46.2% 43.3%,45.6% 43.7%,45.1% 44.1%,44.6% 44.6%,44.1% 45.1%,43.7% 45.6%,43.3% 46.2%,43.0% 46.9%);--colour:hsl(28,80%,88%);--x:39.2%;--y:39.2%;--turn:0deg;--lit:var(--anticipation)}
    .emo-pick .lsf-choice:nth-child(23){--shape:polygon(19.3% 37.1%,20.7% 34.2%,22.4% 31.4%,24.3% 28.8%,26.5% 26.5%,28.8% 24.3%,31.4% 22.4%,34.2% 20.7%,37.1% 19.3%,40.9% 28.6%,38.9% 29.6%,37.0% 30.8%,35.2% 32.1%,33.6% 33.6%,32.1% 35.2%,30.8% 37.0%,29.6% 38.9%,28.6% 40.9%);--colour:hsl(28,80%,78%);--x:30.0%;--y:30.0%;--turn:0deg;--lit:var(--anticipation)}
    .emo-pick .lsf-choice:nth-child(24){--shape:polygon(9.6% 33.1%,11.4% 29.2%,13.6% 25.6%,16.2% 22.2%,19.0% 19.0%,22.2% 16.2%,25.6% 13.6%,29.2% 11.4%,33.1% 9.6%,36.9% 18.9%,34.0% 20.4%,31.2% 22.0%,28.6% 24.0%,26.2% 26.2%,24.0% 28.6%,22.0% 31.2%,20.4% 34.0%,18.9% 36.9%);--colour:hsl(28,80%,68%);--x:22.6%;--y:22.6%;--turn:0deg;--lit:var(--anticipation)}
    .emo-pick .lsf-choice:nth-child(25){--shape:polygon(54.1% 0.4%,57.9% 0.8%,61.7% 1.6%,65.4% 2.7%,69.1% 4.0%,72.6% 5.6%,75.9% 7.5%,79.2% 9.6%,82.2% 12.0%,78.6% 16.3%,75.9% 14.2%,73.0% 12.3%,70.0% 10.6%,66.9% 9.2%,63.7% 8.0%,60.4% 7.0%,57.1% 6.4%,53.7% 6.0%);--colour:color-mix(in srgb,hsl(50,70%,84%),hsl(85,70%,84%));--x:68.0%;--y:6.6%;--turn:22.5deg;--lit:var(--suggested)}
    .emo-pick .lsf-choice:nth-child(26){--shape:polygon(88.0% 17.8%,90.4% 20.8%,92.5% 24.1%,94.4% 27.4%,96.0% 30.9%,97.3% 34.6%,98.4% 38.3%,99.2% 42.1%,99.6% 45.9%,94.0% 46.3%,93.6% 42.9%,93.0% 39.6%,92.0% 36.3%,90.8% 33.1%,89.4% 30.0%,87.7% 27.0%,85.8% 24.1%,83.7% 21.4%);--colour:color-mix(in srgb,hsl(85,70%,84%),hsl(140,70%,84%));--x:93.4%;--y:32.0%;--turn:67.5deg;--lit:var(--suggested)}
    .emo-pick .lsf-choice:nth-child(27){--shape:polygon(99.6% 54.1%,99.2% 57.9%,98.4% 61.7%,97.3% 65.4%,96.0% 69.1%,94.4% 72.6%,92.5% 75.9%,90.4% 79.2%,88.0% 82.2%,83.7% 78.6%,85.8% 75.9%,87.7% 73.0%,89.4% 70.0%,90.8% 66.9%,92.0% 63.7%,93.0% 60.4%,93.6% 57.1%,94.0% 53.7%);--colour:color-mix(in srgb,hsl(140,70%,84%),hsl(190,70%,84%));--x:93.4%;--y:68.0%;--turn:292.5deg;--lit:var(--suggested)}
    .emo-pick .lsf-choice:nth-child(28){--shape:polygon(82.2% 88.0%,79.2% 90.4%,75.9% 92.5%,72.6% 94.4%,69.1% 96.0%,65.4% 97.3%,61.7% 98.4%,57.9% 99.2%,54.1% 99.6%,53.7% 94.0%,57.1% 93.6%,60.4% 93.0%,63.7% 92.0%,66.9% 90.8%,70.0% 89.4%,73.0% 87.7%,75.9% 85.8%,78.6% 83.7%);--colour:color-mix(in srgb,hsl(190,70%,84%),hsl(220,70%,84%));--x:68.0%;--y:93.4%;--turn:337.5deg;--lit:var(--suggested)}
    .emo-pick .lsf-choice:nth-child(29){--shape:polygon(45.9% 99.6%,42.1% 99.2%,38.3% 98.4%,34.6% 97.3%,30.9% 96.0%,27.4% 94.4%,24.1% 92.5%,20.8% 90.4%,17.8% 88.0%,21.4% 83.7%,24.1% 85.8%,27.0% 87.7%,30.0% 89.4%,33.1% 90.8%,36.3% 92.0%,39.6% 93.0%,42.9% 93.6%,46.3% 94.0%);--colour:color-mix(in srgb,hsl(220,70%,84%),hsl(285,70%,84%));--x:32.0%;--y:93.4%;--turn:382.5deg;--lit:var(--suggested)}
    .emo-pick .lsf-choice:nth-child(30){--shape:polygon(12.0% 82.2%,9.6% 79.2%,7.5% 75.9%,5.6% 72.6%,4.0% 69.1%,2.7% 65.4%,1.6% 61.7%,0.8% 57.9%,0.4% 54.1%,6.0% 53.7%,6.4% 57.1%,7.0% 60.4%,8.0% 63.7%,9.2% 66.9%,10.6% 70.0%,12.3% 73.0%,14.2% 75.9%,16.3% 78.6%);--colour:color-mix(in srgb,hsl(285,70%,84%),hsl(355,70%,84%));--x:6.6%;--y:68.0%;--turn:427.5deg;--lit:var(--suggested)}
    .emo-pick .lsf-choice:nth-child(31){--shape:polygon(0.4% 45.9%,0.8% 42.1%,1.6% 38.3%,2.7% 34.6%,4.0% 30.9%,5.6% 27.4%,7.5% 24.1%,9.6% 20.8%,12.0% 17.8%,16.3% 21.4%,14.2% 24.1%,12.3% 27.0%,10.6% 30.0%,9.2% 33.1%,8.0% 36.3%,7.0% 39.6%,6.4% 42.9%,6.0% 46.3%);--colour:color-mix(in srgb,hsl(355,70%,84%),hsl(28,70%,84%));--x:6.6%;--y:32.0%;--turn:292.5deg;--lit:var(--suggested)}
    .emo-pick .lsf-choice:nth-child(32){--shape:polygon(17.8% 12.0%,20.8% 9.6%,24.1% 7.5%,27.4% 5.6%,30.9% 4.0%,34.6% 2.7%,38.3% 1.6%,42.1% 0.8%,45.9% 0.4%,46.3% 6.0%,42.9% 6.4%,39.6% 7.0%,36.3% 8.0%,33.1% 9.2%,30.0% 10.6%,27.0% 12.3%,24.1% 14.2%,21.4% 16.3%);--colour:color-mix(in srgb,hsl(28,70%,84%),hsl(50,70%,84%));--x:32.0%;--y:6.6%;--turn:337.5deg;--lit:var(--suggested)}
    .emo-pick .lsf-choice:nth-child(33){--shape:circle(7.3%);--colour:hsl(215,18%,74%);--x:50%;--y:50%;--turn:0deg;--lit:var(--neutral)}
    .emo:has(.emo-rank .lsf-choice input:checked){--unlit:16%}
    .emo:has(.emo-rank .lsf-choice:nth-child(1) input:checked){--joy:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(1) input:checked) .emo-pick .lsf-choice:nth-child(1){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(1) input:checked) .emo-pick .lsf-choice:nth-child(1) .emo-name{font-weight:800;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(2) input:checked){--joy:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(2) input:checked) .emo-pick .lsf-choice:nth-child(2){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(2) input:checked) .emo-pick .lsf-choice:nth-child(2) .emo-name{font-weight:800;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(3) input:checked){--joy:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(3) input:checked) .emo-pick .lsf-choice:nth-child(3){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(3) input:checked) .emo-pick .lsf-choice:nth-child(3) .emo-name{font-weight:800;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(4) input:checked){--trust:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(4) input:checked) .emo-pick .lsf-choice:nth-child(4){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(4) input:checked) .emo-pick .lsf-choice:nth-child(4) .emo-name{font-weight:800;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(5) input:checked){--trust:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(5) input:checked) .emo-pick .lsf-choice:nth-child(5){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(5) input:checked) .emo-pick .lsf-choice:nth-child(5) .emo-name{font-weight:800;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(6) input:checked){--trust:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(6) input:checked) .emo-pick .lsf-choice:nth-child(6){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(6) input:checked) .emo-pick .lsf-choice:nth-child(6) .emo-name{font-weight:800;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(7) input:checked){--fear:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(7) input:checked) .emo-pick .lsf-choice:nth-child(7){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(7) input:checked) .emo-pick .lsf-choice:nth-child(7) .emo-name{font-weight:800;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(8) input:checked){--fear:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(8) input:checked) .emo-pick .lsf-choice:nth-child(8){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(8) input:checked) .emo-pick .lsf-choice:nth-child(8) .emo-name{font-weight:800;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(9) input:checked){--fear:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(9) input:checked) .emo-pick .lsf-choice:nth-child(9){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(9) input:checked) .emo-pick .lsf-choice:nth-child(9) .emo-name{font-weight:800;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(10) input:checked){--surprise:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(10) input:checked) .emo-pick .lsf-choice:nth-child(10){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(10) input:checked) .emo-pick .lsf-choice:nth-child(10) .emo-name{font-weight:800;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(11) input:checked){--surprise:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(11) input:checked) .emo-pick .lsf-choice:nth-child(11){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(11) input:checked) .emo-pick .lsf-choice:nth-child(11) .emo-name{font-weight:800;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(12) input:checked){--surprise:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(12) input:checked) .emo-pick .lsf-choice:nth-child(12){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(12) input:checked) .emo-pick .lsf-choice:nth-child(12) .emo-name{font-weight:800;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(13) input:checked){--sadness:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(13) input:checked) .emo-pick .lsf-choice:nth-child(13){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(13) input:checked) .emo-pick .lsf-choice:nth-child(13) .emo-name{font-weight:800;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(14) input:checked){--sadness:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(14) input:checked) .emo-pick .lsf-choice:nth-child(14){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(14) input:checked) .emo-pick .lsf-choice:nth-child(14) .emo-name{font-weight:800;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(15) input:checked){--sadness:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(15) input:checked) .emo-pick .lsf-choice:nth-child(15){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(15) input:checked) .emo-pick .lsf-choice:nth-child(15) .emo-name{font-weight:800;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(16) input:checked){--disgust:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(16) input:checked) .emo-pick .lsf-choice:nth-child(16){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(16) input:checked) .emo-pick .lsf-choice:nth-child(16) .emo-name{font-weight:800;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(17) input:checked){--disgust:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(17) input:checked) .emo-pick .lsf-choice:nth-child(17){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(17) input:checked) .emo-pick .lsf-choice:nth-child(17) .emo-name{font-weight:800;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(18) input:checked){--disgust:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(18) input:checked) .emo-pick .lsf-choice:nth-child(18){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(18) input:checked) .emo-pick .lsf-choice:nth-child(18) .emo-name{font-weight:800;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(19) input:checked){--anger:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(19) input:checked) .emo-pick .lsf-choice:nth-child(19){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(19) input:checked) .emo-pick .lsf-choice:nth-child(19) .emo-name{font-weight:800;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(20) input:checked){--anger:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(20) input:checked) .emo-pick .lsf-choice:nth-child(20){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(20) input:checked) .emo-pick .lsf-choice:nth-child(20) .emo-name{font-weight:800;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(21) input:checked){--anger:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(21) input:checked) .emo-pick .lsf-choice:nth-child(21){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(21) input:checked) .emo-pick .lsf-choice:nth-child(21) .emo-name{font-weight:800;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(22) input:checked){--anticipation:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(22) input:checked) .emo-pick .lsf-choice:nth-child(22){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(22) input:checked) .emo-pick .lsf-choice:nth-child(22) .emo-name{font-weight:800;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(23) input:checked){--anticipation:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(23) input:checked) .emo-pick .lsf-choice:nth-child(23){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(23) input:checked) .emo-pick .lsf-choice:nth-child(23) .emo-name{font-weight:800;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(24) input:checked){--anticipation:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(24) input:checked) .emo-pick .lsf-choice:nth-child(24){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(24) input:checked) .emo-pick .lsf-choice:nth-child(24) .emo-name{font-weight:800;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(25) input:checked){--joy:100%;--trust:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(25) input:checked) .emo-pick .lsf-choice:nth-child(25){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(25) input:checked) .emo-pick .lsf-choice:nth-child(25) .emo-name{font-weight:800;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(26) input:checked){--trust:100%;--fear:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(26) input:checked) .emo-pick .lsf-choice:nth-child(26){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(26) input:checked) .emo-pick .lsf-choice:nth-child(26) .emo-name{font-weight:800;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(27) input:checked){--fear:100%;--surprise:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(27) input:checked) .emo-pick .lsf-choice:nth-child(27){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(27) input:checked) .emo-pick .lsf-choice:nth-child(27) .emo-name{font-weight:800;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(28) input:checked){--surprise:100%;--sadness:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(28) input:checked) .emo-pick .lsf-choice:nth-child(28){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(28) input:checked) .emo-pick .lsf-choice:nth-child(28) .emo-name{font-weight:800;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(29) input:checked){--sadness:100%;--disgust:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(29) input:checked) .emo-pick .lsf-choice:nth-child(29){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(29) input:checked) .emo-pick .lsf-choice:nth-child(29) .emo-name{font-weight:800;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(30) input:checked){--disgust:100%;--anger:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(30) input:checked) .emo-pick .lsf-choice:nth-child(30){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(30) input:checked) .emo-pick .lsf-choice:nth-child(30) .emo-name{font-weight:800;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(31) input:checked){--anger:100%;--anticipation:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(31) input:checked) .emo-pick .lsf-choice:nth-child(31){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(31) input:checked) .emo-pick .lsf-choice:nth-child(31) .emo-name{font-weight:800;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(32) input:checked){--anticipation:100%;--joy:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(32) input:checked) .emo-pick .lsf-choice:nth-child(32){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(32) input:checked) .emo-pick .lsf-choice:nth-child(32) .emo-name{font-weight:800;text-decoration:underline}
    .emo:has(.emo-rank .lsf-choice:nth-child(33) input:checked){--neutral:100%;}
    .emo:has(.emo-rank .lsf-choice:nth-child(33) input:checked) .emo-pick .lsf-choice:nth-child(33){--suggested:100%}
    .emo:has(.emo-rank .lsf-choice:nth-child(33) input:checked) .emo-pick .lsf-choice:nth-child(33) .emo-name{font-weight:800;text-decoration:underline}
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