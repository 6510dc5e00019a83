headway_library(headway_sessions PUBLIC headway_core Threads::Threads PRIVATE SQLiteCpp SQLite::SQLite3)
headway_embed(headway_sessions schema1 sessions/store/schema1.sql)
headway_embed(headway_sessions schema2 sessions/store/schema2.sql)
headway_embed(headway_sessions schema3 sessions/store/schema3.sql)
