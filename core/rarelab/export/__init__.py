"""What leaves Rarelab: tables, reports and scripts."""
