/* racekit.h: a racekit client that joins, reconnects and predicts. It is C99, and C++ can include it.
 *
 * The library has no socket and reads no clock. Its caller has four duties.
 *
 *  1. Call rk_advance for each picture, and at least ten times a second. Then read the picture.
 *  2. After any call that changes the client, do each task that rk_next gives.
 *  3. Report the connection with rk_opened and rk_lost, and give each message to rk_receive.
 *  4. After RK_TASK_HANG_UP, report nothing more of that connection.
 *
 * Memory. Every buffer is the caller's, and the library keeps no pointer. It can tell a null pointer,
 * but not a wild one. Text is UTF-8. Calls may come from any thread, and those on one client take turns.
 *
 * Growth. A struct goes with its size: pass sizeof. Later releases only add fields at the end, and
 * values to enums. The library writes exactly that many bytes, with zero for fields that it does not
 * have. It reads a missing field as zero, and refuses a field that it does not have unless it is zero.
 *
 * Lists and text. *count or *length is always set to how much there is. If that does not fit, the call
 * returns RK_TOO_SMALL, writes nothing else and loses nothing. Text needs one more byte, for a closing
 * NUL. A buffer may be NULL if its capacity is 0.
 *
 * Units are metres, seconds and radians. X is east, y is north, and a heading is anticlockwise from
 * east. A flag is 0 or 1. "now" is on any clock that only goes forward, from 0 to 4e9.
 */
#ifndef RACEKIT_H
#define RACEKIT_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A handle is never 0, and is never used again. */
typedef uint64_t rk_client;

/* After a failure, RK_TEXT_ERROR has the cause. That is not so of RK_BAD_HANDLE and RK_TOO_SMALL. */
typedef int32_t rk_status;
enum {
	RK_OK = 0,
	RK_BAD_HANDLE = 1,
	RK_INVALID = 2,     /* an argument is out of range, and nothing has changed */
	RK_TOO_SMALL = 3,
	RK_OFFLINE = 4,     /* the link is down, and being mended */
	RK_CLOSED = 5,      /* the client has ended for good: free it */
	RK_OUT_OF_TURN = 6, /* such as a second join, or a press with no drag run on */
	RK_REFUSED = 7,     /* for any other reason */
	RK_PANIC = 8        /* Go code has panicked, and this client is closed */
};

/* ---- A client's life ---- */

typedef struct rk_config {
	double delay;        /* by which cars that are not predicted are drawn late: up to 0.4, or 0 for 0.1 */
	double timeout;      /* of silence before it reconnects: 1 to 60, or 0 for 2 */
	int32_t only_own;    /* flag: predict only the player's car */
	int32_t reserved;    /* 0 */
} rk_config;

/* urls are the hosts to try in turn, with spaces between them. config may be NULL.
 * On a failure *client is 0, and why has as much of the cause as fits. */
rk_status rk_new(const char *urls, const rk_config *config, int32_t size, rk_client *client, char *why, int32_t capacity);

/* The caller closes the connection. The seat is held as for any drop, unless a leave was sent first. */
rk_status rk_free(rk_client client);

/* ---- The connection ---- */

enum {
	RK_TASK_IDLE = 0,           /* there is nothing more to do */
	RK_TASK_DIAL = 1,           /* connect to the URL in data, and then call rk_opened or rk_lost */
	RK_TASK_WRITE = 2,          /* send data as one binary message */
	RK_TASK_WRITE_DATAGRAM = 3, /* only if rk_opened was told of datagrams */
	RK_TASK_HANG_UP = 4,        /* close once what was written has gone, or give up dialling */
	RK_TASK_FETCH = 5           /* GET a track's mesh from the URL in data, which ends with its hash, and then call rk_fetched */
};

/* Takes the next task. A message is at most 4,096 bytes. */
rk_status rk_next(rk_client client, int32_t *task, char *data, int32_t capacity, int32_t *length);

/* player is what the server's authentication asks for: by default, a lasting and secret id. It may be NULL. */
rk_status rk_opened(rk_client client, double now, const char *player, int32_t datagrams);

/* The connection has ended, or dialling has failed. reason may be NULL. */
rk_status rk_lost(rk_client client, double now, const char *reason);

/* A message is at most 16 MiB. One that cannot be read leads to RK_TASK_HANG_UP. */
rk_status rk_receive(rk_client client, double now, const char *data, int32_t length);

/* Answers RK_TASK_FETCH with the file, or with a length of 0 and why there is none. Until the file
 * comes, the race is not predicted. The client checks the hash, and asks again after a failure. */
rk_status rk_fetched(rk_client client, double now, const char *data, int32_t length, const char *failure);

/* ---- Playing ---- */

/* Sends a join, command, say, rule or custom, in the JSON of docs/protocol.md:
 *     {"join":{"way":"quick","mode":"rally","name":"Ann"}}
 * A join waits for a connection, and rk_view.joining is set until it is answered.
 * The server's answer to any other comes as a notice. */
rk_status rk_send(rk_client client, const char *json);

/* Gives up a join that is still to be answered. */
rk_status rk_cancel_join(rk_client client);

typedef struct rk_input {
	double steer;     /* -1 (left) to 1 */
	double throttle;  /* -1 (reverse) to 1 */
	double brake;     /* 0 to 1 */
	double handbrake; /* 0 to 1 */
	int32_t nitro;    /* flag: each press fires one canister */
	int32_t buttons;  /* a bit for each of a game's own 16 */
} rk_input;

/* Sets the controls, which hold until the next call. */
rk_status rk_drive(rk_client client, const rk_input *input, int32_t size);

/* These make the four-wheel car pleasant to drive with keys. All are off at first. */
typedef struct rk_assists {
	double steer_rate;      /* 1/s at which the steering eases towards the keys, up to 1,000; 0 for at once */
	int32_t limit_steering; /* flag: no more lock than the tyres can use */
	int32_t stability;      /* flag: lift and counter-steer in a slide */
	int32_t brake_reverses; /* flag */
	int32_t reserved;       /* 0 */
} rk_assists;

/* NULL turns them all on, as racekit tunes them. */
rk_status rk_assist(rk_client client, const rk_assists *assists, int32_t size);

enum {
	RK_PRESS_THROTTLE_DOWN = 0,
	RK_PRESS_THROTTLE_UP = 1,
	RK_PRESS_SHIFT = 2,
	RK_PRESS_NITROUS = 3
};

/* Makes a drag racer's press, at the moment of the latest picture. gear is the one to shift to, or 0 for the next. */
rk_status rk_press(rk_client client, int32_t press, int32_t gear);

/* ---- The picture ---- */

/* Predicts up to now, and takes a picture. The calls below read it, as often as you like, until the next. */
rk_status rk_advance(rk_client client, double now);

enum {
	RK_LINK_CONNECTING = 0,
	RK_LINK_GOOD = 1,
	RK_LINK_SLOW = 2,
	RK_LINK_CLOSED = 3
};

enum {
	RK_PHASE_COUNTDOWN = 0,
	RK_PHASE_FORMATION = 1,
	RK_PHASE_RACING = 2,
	RK_PHASE_OVER = 3
};

typedef struct rk_view {
	double round_trip;
	double countdown;     /* left before the green */
	double clock;         /* race time */
	double time_left;     /* for unfinished cars, or 0 */
	double lap_length;    /* or from the start line to the finish of an open road */
	double interval;      /* between the cars' starts, or 0 if they start together */
	double correction;    /* how far the server's last word moved the player's predicted car */
	int32_t link;         /* RK_LINK_ */
	int32_t joining;      /* flag. Once it clears, RK_TEXT_REFUSAL is empty if the join was taken. */
	int32_t seat;         /* or -1 */
	int32_t state_serial; /* 0 with no room; changes whenever RK_TEXT_STATE may have */
	int32_t track_serial; /* 0 outside a race; changes whenever the sections or splits may have */
	int32_t phase;        /* RK_PHASE_, in a race */
	int32_t tick;
	int32_t laps;         /* or 0 in a timed race */
	int32_t car;          /* the player's, or -1 */
	int32_t predicted;    /* flag: every car is in the present, and there are props */
	int32_t mismatches;   /* with the server's race; it should stay 0 */
	int32_t notices;      /* how many have come since the last picture */
	int32_t dragging;     /* flag: there is a dash, and lanes */
	int32_t verge;        /* RK_SURFACE_ between the road and the walls */
	int32_t open;         /* flag: the road has two ends, and is driven once */
	int32_t reserved;
} rk_view;

rk_status rk_read_view(rk_client client, rk_view *view, int32_t size);

enum {
	RK_CONTROL_COMPUTER = 0,
	RK_CONTROL_MANUAL = 1,
	RK_CONTROL_PARKED = 2,
	RK_CONTROL_REMOTE = 3
};

typedef struct rk_car {
	double x, y;             /* at the moment of the picture, between ticks too */
	double height;           /* of the ground, or of a sprung body's centre of mass */
	double heading;
	double pitch, roll;      /* nose up and left side up are positive */
	double vx, vy, spin;
	double length, width;
	double speed;            /* along the nose */
	double rpm;
	double wheelspin;        /* the greatest slip ratio */
	double steer, throttle, brake; /* as driven, in the units of rk_input */
	double distance;         /* past the start line, with laps included */
	double offset;           /* left of the centre line */
	double last_lap, best_lap, penalty;
	double elapsed;          /* its own clock: negative before its start, and stopped at its finish */
	int32_t seat;
	int32_t control;         /* RK_CONTROL_ */
	int32_t place, class_place; /* from 1 */
	int32_t laps;            /* completed */
	int32_t gear;            /* -1 is reverse */
	int32_t wheels_down, canisters, respawns;
	int32_t boosting, ghost, wrong_way, off_road, finished, retired; /* flags */
	int32_t away;            /* flag: its player is not connected */
	int32_t lap_void;        /* flag: it has gained by leaving the road on this lap */
	int32_t reserved;
	/* The pose, at the moment of the picture, in the track's own axes and units. Unless the track is a route
	 * that names others, those are x, y and height, and the nose is the car's x. */
	double pos_x, pos_y, pos_z;
	double rot_x, rot_y, rot_z, rot_w; /* a unit quaternion */
	double vel_x, vel_y, vel_z;
} rk_car;

/* By car number. There are at most 128. */
rk_status rk_read_cars(rk_client client, rk_car *cars, int32_t size, int32_t capacity, int32_t *count);

/* How long car is behind rival, each by its own clock: negative if it is ahead. It is timed where the one
 * that is behind on the road is now. If no picture has shown the other there, *known and *gap are 0. */
rk_status rk_read_gap(rk_client client, int32_t car, int32_t rival, double *gap, int32_t *known);

enum {
	RK_SURFACE_TARMAC = 0,
	RK_SURFACE_KERB = 1,
	RK_SURFACE_GRASS = 2,
	RK_SURFACE_DIRT = 3,
	RK_SURFACE_SAND = 4,
	RK_SURFACE_SNOW = 5
};

typedef struct rk_section {
	double x, y, height, heading;  /* of the centre line */
	double distance;               /* from the start line: negative in an open road's run-in */
	double curvature;              /* 1/m, positive in a left-hand bend */
	double bank;                   /* rise for each metre to the left */
	double left, right;            /* from the centre to the road's edges */
	double left_wall, right_wall;  /* likewise */
	double kerb;                   /* width beyond each edge */
	double pit;                    /* how far beyond the road's edge a pit lane reaches: negative on the right */
	double island;                 /* how much of that is verge, between the road and the lane */
	int32_t surface;               /* RK_SURFACE_ */
	int32_t reserved;
} rk_section;

/* Slices across the track, in the order of the race. The last joins the first, unless the road is open. */
rk_status rk_read_sections(rk_client client, rk_section *sections, int32_t size, int32_t capacity, int32_t *count);

/* A line across the road, at which intermediate times are taken. */
typedef struct rk_split {
	double x, y, height, heading; /* of the centre line */
	double distance;              /* from the start line */
} rk_split;

rk_status rk_read_splits(rk_client client, rk_split *splits, int32_t size, int32_t capacity, int32_t *count);

/* A piece of the track's ground or walls, in the track's own axes and units. Draw both its sides. */
typedef struct rk_triangle {
	double ax, ay, az, bx, by, bz, cx, cy, cz;
	int32_t surface; /* rk_surface */
	int32_t resets;  /* touching it respawns the car */
} rk_triangle;

/* A route has none until its mesh has been fetched, which changes the view's track_serial. */
rk_status rk_read_triangles(rk_client client, rk_triangle *triangles, int32_t size, int32_t capacity, int32_t *count);

enum {
	RK_EVENT_GREEN = 0,
	RK_EVENT_LAP_DONE = 1,
	RK_EVENT_FINISHED = 2,
	RK_EVENT_ORDER_CHANGED = 3,
	RK_EVENT_CONTACT = 4,
	RK_EVENT_RESPAWNED = 5,
	RK_EVENT_WRONG_WAY = 6,
	RK_EVENT_RIGHT_WAY = 7,
	RK_EVENT_ENDED = 8,
	RK_EVENT_SHOVED = 9,
	RK_EVENT_RULED = 10,   /* see RK_TEXT_EVENT_NAME and RK_TEXT_EVENT_DATA */
	RK_EVENT_SPLIT = 11,
	RK_EVENT_STARTED = 12, /* a car's interval is up */
	RK_EVENT_CUT = 13,     /* a car has gained by leaving the road */
	RK_EVENT_VIOLATED = 14, /* the referee has found against the player: a notice says what */
	RK_EVENT_MISSED_GATE = 15, /* this and the next are only for a client with its own engine */
	RK_EVENT_PUSHED = 16
};

typedef struct rk_event {
	double time;        /* race time */
	double lap_time;    /* of a lap, or so far at a split */
	double x, y, speed; /* of a contact: where, and how fast the two closed */
	int32_t kind;       /* RK_EVENT_ */
	int32_t car;        /* or -1 */
	int32_t other;      /* the other car of a contact, or -1 */
	int32_t lap;        /* how many are completed */
	int32_t split;      /* its index in rk_read_splits */
	int32_t secret;     /* flag: a rule has told this player alone */
	int32_t lap_void;   /* flag: the lap gained by leaving the road, and is no best lap */
	int32_t reserved;
	double cost;        /* of a cut: the time added to the car's result */
} rk_event;

/* Those since the last picture, for sounds and effects. Unless the view is predicted, there are only the rules'. */
rk_status rk_read_events(rk_client client, rk_event *events, int32_t size, int32_t capacity, int32_t *count);

/* The kinds of prop of racekit's own rules. A studio's count up from 0. */
enum {
	RK_PROP_ZONE = -1,  /* id is its index, and RK_TEXT_PROP_NAME its name; it is left out while it rests */
	RK_PROP_GATE = -2,  /* id is its index, and value the time that it adds */
	RK_PROP_CLOCK = -3, /* value is the time that car has left to reach a gate */
	RK_PROP_FUEL = -4,  /* value is the kg in car's tank */
	RK_PROP_TYRES = -5, /* value is the wear of car's, from 0 to 1, and the name is their compound */
	RK_PROP_FLAG = -6,  /* the name is the colour that car is shown: green, blue, yellow or red */
	RK_PROP_PIT = -7    /* value is the time left of car's service, or 0, and id how many stops it has made */
};

typedef struct rk_prop {
	double x, y, height, heading;
	double length, width;
	double value;
	int32_t kind;
	int32_t id;  /* with car, tells it from others of its kind */
	int32_t car; /* that it belongs to, or -1 */
	int32_t reserved;
} rk_prop;

/* What the rules have put on the track, or given to a car. */
rk_status rk_read_props(rk_client client, rk_prop *props, int32_t size, int32_t capacity, int32_t *count);

/* The player's own drag lane, predicted. */
typedef struct rk_dash {
	double clock;        /* since staging */
	double speed, distance;
	double nitrous_left; /* of a shot that is burning */
	int32_t ambers;      /* that have come on */
	int32_t rpm, limiter_rpm;
	int32_t launch_low, launch_high; /* the band of rpm for a clean launch */
	int32_t gear;
	int32_t green, throttle, left, done, bogging, spinning, shifting, shift_light, nitrous_ready; /* flags */
	int32_t staging;     /* changes with each run or rerun */
} rk_dash;

rk_status rk_read_dash(rk_client client, rk_dash *dash, int32_t size);

/* A drag lane as the server last saw it. */
typedef struct rk_lane {
	double clock; /* when that was, on the dash's clock */
	double speed, distance;
	int32_t rpm, gear;
	int32_t left, done, bogging, spinning, shifting, nitrous_burning; /* flags */
} rk_lane;

/* In the order of the lanes in RK_TEXT_STATE. */
rk_status rk_read_lanes(rk_client client, rk_lane *lanes, int32_t size, int32_t capacity, int32_t *count);

/* What is absent is empty. JSON is that of docs/protocol.md. */
enum {
	RK_TEXT_ERROR = 0,      /* why the latest call that failed did so */
	RK_TEXT_LINK_ERROR = 1, /* why the link is closed, or dialling last failed, or this client cannot play its room */
	RK_TEXT_REFUSAL = 2,    /* of the latest join: an Error in JSON */
	RK_TEXT_TOKEN = 3,      /* for getting the seat back in another process */
	RK_TEXT_STATE = 4,      /* the room, seats, standings and slips: a State in JSON */
	RK_TEXT_CUSTOM = 5,     /* the view of a studio's own game, which may be any bytes */
	RK_TEXT_NOTICE = 6,     /* by index: a Message in JSON with an event, error, board or rooms */
	RK_TEXT_CAR_NAME = 7,   /* by car: a player's own text, so never markup */
	RK_TEXT_CAR_KIND = 8,   /* by car, such as truck or car */
	RK_TEXT_CAR_CLASS = 9,  /* by car */
	RK_TEXT_EVENT_NAME = 10, /* by index in rk_read_events */
	RK_TEXT_EVENT_DATA = 11, /* likewise */
	RK_TEXT_PROP_NAME = 12  /* by index in rk_read_props */
};

/* index is ignored by a text that has none. */
rk_status rk_read_text(rk_client client, int32_t text, int32_t index, char *buffer, int32_t capacity, int32_t *length);

#ifdef __cplusplus
}
#endif

#endif
