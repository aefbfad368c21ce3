"""From exports and tables of any form to the one long table that feeds every statistic."""
