"""An offline, two-way speech interpreter for clinics and aid work."""
