title: Add an RSS feed
prompt: Publish the ten newest posts as an RSS feed.
---
title: Move posts to a database
prompt: Store posts in SQLite instead of in files.
requirePlanApproval: true
---
title: Add a dark theme
prompt: Give the blog a dark theme.
---
title: Add a sitemap
prompt: Generate sitemap.xml from the posts.
---
title: Show reading time
prompt: Show the minutes that each post takes to read.
