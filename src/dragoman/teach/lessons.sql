CREATE TABLE IF NOT EXISTS people (name TEXT PRIMARY KEY, words TEXT, voice TEXT, date TEXT);
CREATE TABLE IF NOT EXISTS pairs (
    id INTEGER PRIMARY KEY,
    key BLOB UNIQUE,  -- a digest of source, target, kind and prompt
    source TEXT, target TEXT, kind TEXT, prompt TEXT, author TEXT,
    links TEXT,  -- JSON
    retired INTEGER DEFAULT 0,
    said REAL  -- its place in the order, if it was given again later
);
CREATE INDEX IF NOT EXISTS answers ON pairs (prompt);
-- Everyone who gave a pair, and whether it is still their answer. `pairs.author` is the first of them.
CREATE TABLE IF NOT EXISTS authors (pair INTEGER, name TEXT, stands INTEGER, PRIMARY KEY (pair, name));
CREATE TABLE IF NOT EXISTS reviews (pair INTEGER, reviewer TEXT, meaning TEXT, approved INTEGER, PRIMARY KEY (pair, reviewer));
CREATE TABLE IF NOT EXISTS texts (text TEXT PRIMARY KEY);
CREATE TABLE IF NOT EXISTS pronunciations (word TEXT PRIMARY KEY, sounds TEXT);
CREATE TABLE IF NOT EXISTS recordings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    file TEXT UNIQUE, speaker TEXT, duration_s REAL, text TEXT, translation TEXT, prompt TEXT
);
CREATE TABLE IF NOT EXISTS ratings (voice TEXT, sentence TEXT, name TEXT, score INTEGER, PRIMARY KEY (voice, sentence, name));
