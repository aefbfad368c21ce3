"""What is asked and how it is answered. Start at `question.Question` and `answer.Answer`."""
