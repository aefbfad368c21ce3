"""Which model answers a project.

- What shares a model, and what decides it? `groups`.
- How does each process know the one that is served? `directory`.
- What does Label Studio get? `predictions`.
- When is there a new one? `versions`, which judges it in `trials`.
"""
