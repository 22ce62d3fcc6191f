"""The titles of the sections that the page or the command picks out."""

TABLE = "Table"
GAINS = "What would we gain?"
REASONS = "Why they differ"
RANKING = "Ranking"
SEGMENTS = "Segments"
GAPS = "Missing values"
