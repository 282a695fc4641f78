-- Rows are only ever added.

-- One game, however often it is resumed. In a team, each role has a run of its own after the one that leads them.
CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    started TEXT NOT NULL,
    game TEXT NOT NULL,
    title TEXT NOT NULL,
    briefing TEXT NOT NULL,
    record TEXT NOT NULL,
    settings TEXT NOT NULL
);

-- What comes before the messages of a request. A conversation can go on only under the same one.
CREATE TABLE setups (
    id INTEGER PRIMARY KEY,
    provider TEXT NOT NULL,
    model TEXT NOT NULL,
    system TEXT NOT NULL,
    tools TEXT NOT NULL,
    UNIQUE (provider, model, system, tools)
);

-- A tree: a rewind's parent is the step that was the last when its checkpoint was taken.
CREATE TABLE steps (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL REFERENCES runs,
    parent INTEGER REFERENCES steps,
    setup INTEGER REFERENCES setups,
    kind TEXT NOT NULL,
    opens_context INTEGER NOT NULL,
    frame_seen INTEGER NOT NULL,
    frame_applied INTEGER NOT NULL,
    wall_ms INTEGER NOT NULL,
    input_tokens INTEGER NOT NULL,
    cache_read_tokens INTEGER NOT NULL,
    cache_write_tokens INTEGER NOT NULL,
    output_tokens INTEGER NOT NULL,
    prompt TEXT NOT NULL,
    picture TEXT,
    text TEXT NOT NULL,
    calls TEXT NOT NULL,
    -- The provider's own form of the answer, to be sent back unchanged.
    reply TEXT NOT NULL
);
CREATE INDEX steps_of_run ON steps (run);

CREATE TABLE checkpoints (
    run INTEGER NOT NULL REFERENCES runs,
    checkpoint TEXT NOT NULL,
    step INTEGER REFERENCES steps,
    PRIMARY KEY (run, checkpoint)
);

CREATE TABLE results (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL REFERENCES runs,
    frame INTEGER NOT NULL,
    outcome TEXT NOT NULL,
    reason TEXT NOT NULL
);
