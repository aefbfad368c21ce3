"""The Study service, and the other work that commands do on a running Label Studio.

- What was annotated, and how far is it? `study.Study`, over one store.
- Which store? `session.open_study`: the backend's if the study file names one, and otherwise the study's `folder`.
- How does the backend deal by itself? `hosted` keeps the study's files in its store.
- Who labels what? `deals` changes the plan, and `publish` makes Label Studio match it.
- What do annotators see of their work? `standings` and `leaderboard`.
- A project that is no study's: `connect`, `preannotate`, `doctor`.
"""
