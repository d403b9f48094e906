-- "racekit." stands for the schema that was given to Open. A file that has been released never changes: add the next.

-- Whether some of an entry's time was worked out, and not driven.
ALTER TABLE racekit.entries ADD COLUMN estimated boolean NOT NULL DEFAULT false;

-- Who holds each checkpoint name. A holder is a pool of connections, known by a random number.
CREATE TABLE racekit.hosts (
	host   text        PRIMARY KEY,
	holder bigint      NOT NULL,
	seen   timestamptz NOT NULL DEFAULT clock_timestamp(),
	-- Whether one of the holder's sessions then had the advisory lock of its number. None can behind a pooler.
	locked boolean     NOT NULL DEFAULT false,
	-- As a key, the holder cannot change while a write has the row FOR KEY SHARE, though the other columns can.
	UNIQUE (holder, host)
);

-- Layouts under "track/ID" and meshes under "mesh/HASH". Replays and rooms name them, so nothing deletes them.
CREATE TABLE racekit.tracks (
	key   text        PRIMARY KEY,
	data  bytea       NOT NULL,
	saved timestamptz NOT NULL DEFAULT now()
);

-- Who has each room whose checkpoints are shared. Those are stored under the host ''.
CREATE TABLE racekit.owners (
	key    bytea  PRIMARY KEY,
	holder bigint NOT NULL
);

-- The roles that could save checkpoints still can.
DO $$
DECLARE
	given record;
BEGIN
	FOR given IN
		SELECT privilege_type, CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END AS role
		FROM pg_class, aclexplode(coalesce(relacl, acldefault('r', relowner))) WHERE oid = 'racekit.checkpoints'::regclass
	LOOP
		EXECUTE format('GRANT %s ON racekit.hosts, racekit.owners, racekit.tracks TO %s', given.privilege_type, given.role);
	END LOOP;
END $$;

-- This shows that a holder is alive. A session that is the holder's own also takes its lock, and keeps that to its end.
CREATE FUNCTION racekit.renew_hosts(caller bigint, own_session boolean) RETURNS void LANGUAGE sql AS $$
	SELECT pg_advisory_lock_shared(caller) WHERE own_session;
	UPDATE racekit.hosts SET seen = clock_timestamp(), locked = own_session WHERE holder = caller;
$$;

-- A holder has gone if its sessions have ended, or it has not been seen for the length of the lease.
-- After the server restarts, each holder has that long to come back.
CREATE FUNCTION racekit.has_gone(rival bigint, lease interval) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
	latest racekit.hosts;
BEGIN
	SELECT * INTO latest FROM racekit.hosts WHERE holder = rival ORDER BY seen DESC LIMIT 1;
	IF NOT FOUND OR greatest(latest.seen, pg_postmaster_start_time()) + lease <= clock_timestamp() THEN
		RETURN true;
	ELSIF NOT latest.locked OR latest.seen < pg_postmaster_start_time() THEN
		RETURN false;
	END IF;
	RETURN NOT EXISTS (
		SELECT FROM pg_locks WHERE locktype = 'advisory' AND objsubid = 1 AND (classid::bigint << 32 | objid::bigint) = rival);
END $$;

-- This takes a name whose holder has gone. It returns null, or when the rival was last seen.
CREATE FUNCTION racekit.take_host(name text, caller bigint, own_session boolean, lease interval) RETURNS timestamptz LANGUAGE plpgsql AS $$
DECLARE
	rival racekit.hosts;
BEGIN
	INSERT INTO racekit.hosts (host, holder) VALUES (name, caller) ON CONFLICT DO NOTHING;
	SELECT * INTO rival FROM racekit.hosts WHERE host = name AND holder <> caller FOR NO KEY UPDATE;
	IF FOUND THEN
		IF NOT racekit.has_gone(rival.holder, lease) THEN
			RETURN rival.seen;
		END IF;
		UPDATE racekit.hosts SET holder = caller WHERE host = name;
	END IF;
	PERFORM racekit.renew_hosts(caller, own_session);
	RETURN NULL;
END $$;

-- This keeps a name from changing hands until the transaction ends, and fails the transaction if it already has.
CREATE FUNCTION racekit.keep_host(name text, caller bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
	PERFORM FROM racekit.hosts WHERE host = name AND holder = caller FOR KEY SHARE;
	IF FOUND THEN
		RETURN;
	END IF;
	INSERT INTO racekit.hosts (host, holder) VALUES (name, caller) ON CONFLICT DO NOTHING; -- in case its row was deleted
	PERFORM FROM racekit.hosts WHERE host = name AND holder = caller FOR KEY SHARE;
	IF NOT FOUND THEN
		RAISE 'the checkpoint name has another holder' USING ERRCODE = 'RK001';
	END IF;
END $$;

-- This keeps a room from changing hands until the transaction ends, and fails the transaction if it is another's.
CREATE FUNCTION racekit.keep_key(room bytea, caller bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
	INSERT INTO racekit.owners (key, holder) VALUES (room, caller) ON CONFLICT DO NOTHING;
	PERFORM FROM racekit.owners WHERE key = room AND holder = caller FOR SHARE;
	IF NOT FOUND THEN
		RAISE 'the room has another owner' USING ERRCODE = 'RK001';
	END IF;
END $$;

CREATE FUNCTION racekit.drop_key(room bytea, caller bigint) RETURNS void LANGUAGE sql AS $$
	SELECT racekit.keep_key(room, caller);
	DELETE FROM racekit.checkpoints WHERE host = '' AND key = room;
	DELETE FROM racekit.owners WHERE key = room;
$$;

-- This takes a room whose owner has gone, and fails if it has not. It returns false if there is no such room, or it is the caller's.
CREATE FUNCTION racekit.take_key(room bytea, caller bigint, lease interval) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
	rival bigint;
BEGIN
	SELECT holder INTO rival FROM racekit.owners WHERE key = room AND holder <> caller FOR UPDATE;
	IF NOT FOUND THEN
		RETURN false;
	ELSIF NOT racekit.has_gone(rival, lease) THEN
		RAISE 'the room has another owner' USING ERRCODE = 'RK001';
	END IF;
	UPDATE racekit.owners SET holder = caller WHERE key = room;
	RETURN true;
END $$;

-- Boards share 256 locks, so that no statement can fill the server's table of locks, however many boards it touches.
CREATE OR REPLACE FUNCTION racekit.share_board(key text) RETURNS void LANGUAGE sql AS
	$$ SELECT pg_advisory_xact_lock_shared('racekit.spans'::regclass::oid::integer, hashtext(key) & 255) $$;
CREATE OR REPLACE FUNCTION racekit.take_board(key text) RETURNS void LANGUAGE sql AS
	$$ SELECT pg_advisory_xact_lock('racekit.spans'::regclass::oid::integer, hashtext(key) & 255) $$;

-- This takes several boards, in the order of their locks, so that two callers cannot deadlock.
CREATE FUNCTION racekit.take_boards(keys text[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
	PERFORM racekit.take_board(key) FROM (SELECT key FROM unnest(keys) key GROUP BY key ORDER BY hashtext(key) & 255) boards;
END $$;

-- This has a player's entry to itself, whether or not there is one yet, and returns it as it stands after the wait.
CREATE FUNCTION racekit.lock_entry(key text, id bytea) RETURNS SETOF racekit.entries LANGUAGE plpgsql AS $$
BEGIN
	PERFORM racekit.share_board(key);
	PERFORM pg_advisory_xact_lock('racekit.entries'::regclass::oid::integer, hashtext(key || encode(id, 'hex')));
	RETURN QUERY SELECT * FROM racekit.entries WHERE board = key AND player = id;
END $$;

-- This makes every board's spans again from its entries. Readers and writers wait for it.
CREATE FUNCTION racekit.recount() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
	LOCK TABLE racekit.entries IN SHARE MODE;
	LOCK TABLE racekit.spans;
	DELETE FROM racekit.spans;
	INSERT INTO racekit.spans (board, start, size)
		SELECT board, CASE WHEN before = 0 THEN '' ELSE place END, least(racekit.span_size(), total - before)
		FROM (
			SELECT board, place, row_number() OVER (PARTITION BY board ORDER BY place) - 1 AS before, count(*) OVER (PARTITION BY board) AS total
			FROM racekit.entries) numbered
		WHERE before % racekit.span_size() = 0;
END $$;

CREATE FUNCTION racekit.count_again() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
	PERFORM racekit.recount();
	RETURN NULL;
END $$;

CREATE TRIGGER count_truncates AFTER TRUNCATE ON racekit.entries FOR EACH STATEMENT EXECUTE FUNCTION racekit.count_again();
CREATE TRIGGER count_truncates AFTER TRUNCATE ON racekit.spans FOR EACH STATEMENT EXECUTE FUNCTION racekit.count_again();

-- Version 1 did not count a TRUNCATE.
SELECT racekit.recount() WHERE (SELECT count(*) FROM racekit.entries) <> (SELECT coalesce(sum(size), 0) FROM racekit.spans);
