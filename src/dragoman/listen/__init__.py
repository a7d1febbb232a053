"""From audio to transcripts."""
