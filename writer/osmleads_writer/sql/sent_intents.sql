select id, intent, checked from ({% include 'sent.sql' %}) as sent
