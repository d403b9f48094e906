-- What the release of schema version 1 stored, from pg_dump --inserts --no-owner, without its comments. Never change it.
SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA racekit;
CREATE TYPE racekit.move AS (
	board text COLLATE pg_catalog."C",
	place bytea,
	change integer
);
CREATE FUNCTION racekit.count_moves() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
DECLARE
	moves "racekit".move[];
BEGIN
	IF TG_OP <> 'INSERT' THEN -- a board that is being dropped has no spans
		moves := ARRAY(
			SELECT (g.board, g.place, -1)::"racekit".move FROM gone g
			WHERE EXISTS (SELECT FROM "racekit".spans s WHERE s.board = g.board AND s.start = ''));
	END IF;
	IF TG_OP <> 'DELETE' THEN
		moves := moves || ARRAY(SELECT (c.board, c.place, 1)::"racekit".move FROM come c);
	END IF;
	IF cardinality(moves) = 0 THEN
		RETURN NULL;
	END IF;
	PERFORM "racekit".share_board(board) FROM (SELECT DISTINCT board FROM unnest(moves) ORDER BY board) boards;
	INSERT INTO "racekit".spans AS span (board, start, size)
		SELECT m.board, coalesce(s.start, ''), sum(m.change) FROM unnest(moves) m
		LEFT JOIN LATERAL (
			SELECT start FROM "racekit".spans WHERE board = m.board AND start <= m.place ORDER BY start DESC LIMIT 1) s ON true
		GROUP BY 1, 2 HAVING sum(m.change) <> 0 ORDER BY 1, 2
		ON CONFLICT (board, start) DO UPDATE SET size = span.size + excluded.size;
	RETURN NULL;
END $$;
CREATE FUNCTION racekit.recut(key text) RETURNS void
    LANGUAGE plpgsql
    SET lock_timeout TO '1s'
    AS $$
DECLARE
	span     record;
	previous bytea;
	held     bigint; -- by the previous span, or null if nothing may join that
	step     bigint;
BEGIN
	PERFORM "racekit".take_board(key);
	FOR span IN SELECT start, size FROM "racekit".spans WHERE board = key ORDER BY start LOOP
		IF span.size >= 2 * "racekit".span_size() THEN
			step := ceil(span.size::numeric / (span.size / "racekit".span_size()));
			INSERT INTO "racekit".spans (board, start, size)
				SELECT key, CASE WHEN before = 0 THEN span.start ELSE place END, least(step, span.size - before)
				FROM (
					SELECT place, row_number() OVER (ORDER BY place) - 1 AS before FROM "racekit".entries
					WHERE board = key AND place >= span.start ORDER BY place LIMIT span.size) numbered
				WHERE before % step = 0
				ON CONFLICT (board, start) DO UPDATE SET size = excluded.size;
			held := NULL;
		ELSIF held + span.size <= "racekit".span_size() THEN
			held := held + span.size;
			DELETE FROM "racekit".spans WHERE board = key AND start = span.start;
			UPDATE "racekit".spans SET size = held WHERE board = key AND start = previous;
		ELSE
			previous := span.start;
			held := span.size;
		END IF;
	END LOOP;
END $$;
CREATE FUNCTION racekit.share_board(key text) RETURNS void
    LANGUAGE sql
    AS $$ SELECT pg_advisory_xact_lock_shared('"racekit".spans'::regclass::oid::integer, hashtext(key)) $$;
CREATE FUNCTION racekit.span_size() RETURNS bigint
    LANGUAGE sql IMMUTABLE
    AS $$ SELECT 512::bigint $$;
CREATE FUNCTION racekit.take_board(key text) RETURNS void
    LANGUAGE sql
    AS $$ SELECT pg_advisory_xact_lock('"racekit".spans'::regclass::oid::integer, hashtext(key)) $$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE racekit.checkpoints (
    host text NOT NULL,
    key bytea NOT NULL,
    number bigint NOT NULL,
    data bytea NOT NULL
);
ALTER TABLE ONLY racekit.checkpoints ALTER COLUMN data SET STORAGE EXTERNAL;
ALTER TABLE racekit.checkpoints ALTER COLUMN number ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME racekit.checkpoints_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE racekit.claims (
    board text NOT NULL COLLATE pg_catalog."C",
    print bigint NOT NULL,
    player bytea NOT NULL
);
CREATE TABLE racekit.entries (
    board text NOT NULL COLLATE pg_catalog."C",
    player bytea NOT NULL,
    name text DEFAULT ''::text NOT NULL,
    day integer DEFAULT 0 NOT NULL,
    points bigint NOT NULL,
    time_ns bigint NOT NULL,
    at_ms bigint NOT NULL,
    replay bytea,
    place bytea GENERATED ALWAYS AS ((((int8send(((- points) # ((1)::bigint << 63))) || int8send((time_ns # ((1)::bigint << 63)))) || int8send((at_ms # ((1)::bigint << 63)))) || player)) STORED
);
CREATE TABLE racekit.migrations (
    version integer NOT NULL,
    applied timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE racekit.pieces (
    match text NOT NULL,
    race integer NOT NULL,
    number integer NOT NULL,
    last boolean NOT NULL,
    data bytea NOT NULL,
    saved timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE racekit.replays (
    match text NOT NULL,
    number integer NOT NULL,
    data bytea NOT NULL,
    saved timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE racekit.spans (
    board text NOT NULL COLLATE pg_catalog."C",
    start bytea NOT NULL,
    size bigint NOT NULL
)
WITH (fillfactor='70');
INSERT INTO racekit.checkpoints OVERRIDING SYSTEM VALUE VALUES ('host', '\x726f6f6d', 1, '\x6f6c646572');
INSERT INTO racekit.checkpoints OVERRIDING SYSTEM VALUE VALUES ('host', '\x726f6f6d', 2, '\x6e65776572');
INSERT INTO racekit.claims VALUES ('spa', 7, '\x7030');
INSERT INTO racekit.entries VALUES ('spa', '\x7030', 'Zoë', 20000, 0, 60000000000, 1000, '\x6c6170', DEFAULT);
INSERT INTO racekit.entries VALUES ('spa', '\x7031', 'Zoë', 20000, 1, 60000000000, 1000, '\x6c6170', DEFAULT);
INSERT INTO racekit.entries VALUES ('spa', '\x7032', 'Zoë', 20000, 2, 60000000000, 1000, '\x6c6170', DEFAULT);
INSERT INTO racekit.migrations VALUES (1, '2026-12-31 09:20:40.458664+00');
INSERT INTO racekit.pieces VALUES ('match', 1, 0, true, '\x7069656365', '2026-12-31 09:20:40.562307+00');
INSERT INTO racekit.replays VALUES ('match', 1, '\x7265706c6179', '2026-12-31 09:20:40.561357+00');
INSERT INTO racekit.spans VALUES ('spa', '\x', 3);
SELECT pg_catalog.setval('racekit.checkpoints_number_seq', 2, true);
ALTER TABLE ONLY racekit.checkpoints
    ADD CONSTRAINT checkpoints_pkey PRIMARY KEY (host, key, number);
ALTER TABLE ONLY racekit.claims
    ADD CONSTRAINT claims_pkey PRIMARY KEY (board, print);
ALTER TABLE ONLY racekit.entries
    ADD CONSTRAINT entries_pkey PRIMARY KEY (player, board);
ALTER TABLE ONLY racekit.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY racekit.pieces
    ADD CONSTRAINT pieces_pkey PRIMARY KEY (match, race, number);
ALTER TABLE ONLY racekit.replays
    ADD CONSTRAINT replays_pkey PRIMARY KEY (match, number);
ALTER TABLE ONLY racekit.spans
    ADD CONSTRAINT spans_pkey PRIMARY KEY (board, start);
CREATE INDEX entries_in_order ON racekit.entries USING btree (board, place) WHERE (place IS NOT NULL);
CREATE TRIGGER count_deletes AFTER DELETE ON racekit.entries REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION racekit.count_moves();
CREATE TRIGGER count_inserts AFTER INSERT ON racekit.entries REFERENCING NEW TABLE AS come FOR EACH STATEMENT EXECUTE FUNCTION racekit.count_moves();
CREATE TRIGGER count_updates AFTER UPDATE ON racekit.entries REFERENCING OLD TABLE AS gone NEW TABLE AS come FOR EACH STATEMENT EXECUTE FUNCTION racekit.count_moves();
