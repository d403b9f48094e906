using System;

namespace Racekit.Thin
{
    /// <summary>One car of a course, as of the latest Update. If it is yours, simulate and report it. Otherwise draw it.</summary>
    public sealed class Car
    {
        const int GhostFlag = 1, FinishedFlag = 2, WrongWayFlag = 4, BoostingFlag = 8, ParkedFlag = 32, MissedGateFlag = 64, RetiredFlag = 128;
        const int RespawnFlag = 1; // in a report
        // A report that is older than this, in seconds, is not worth sending.
        const double MaxReportAge = 0.25;
        static readonly byte[] NoBytes = { };

        readonly Func<double> clock;
        readonly Trail trail = new Trail();
        int flags, handover = -1;
        CarPose newest;

        bool placed, respawning;
        bool reported; // since the last was sent
        CarPose report;
        double reportTime; // on the client's own clock
        readonly byte[] reportPayload = new byte[Packed.PayloadSize];
        bool pushed;
        Vec3 push;

        internal Car(int index, Entrant entrant, Func<double> clock)
        {
            Index = index;
            Entrant = entrant;
            this.clock = clock;
        }

        /// <summary>In <see cref="Client.Cars"/>.</summary>
        public int Index { get; }
        public Entrant Entrant { get; }
        /// <summary>Your engine is to simulate it. It is the player's own car, or a bot that this client has been given.</summary>
        public bool Yours { get; private set; }

        /// <summary>Whether a pose has come. Do not draw the car before that.</summary>
        public bool Visible => handover >= 0;
        /// <summary>Where to draw it, if it is not yours.</summary>
        public CarPose Pose { get; private set; } = new CarPose { Rotation = new Quat(0, 0, 0, 1) };
        /// <summary>What its engine sent with that pose, and then zeros up to 32 bytes. Each Update writes it again.</summary>
        public byte[] Payload { get; } = new byte[Packed.PayloadSize];

        /// <summary>Keep it still: it waits for its start, it is parked, or the clock or the connection has stopped.</summary>
        public bool Held { get; private set; } = true;
        /// <summary>Nothing is to collide with it.</summary>
        public bool Ghost => (flags & GhostFlag) != 0;
        public bool Finished => (flags & FinishedFlag) != 0;
        /// <summary>It is out of the race, as after a serious violation.</summary>
        public bool Retired => (flags & RetiredFlag) != 0;
        public bool WrongWay => (flags & WrongWayFlag) != 0;
        public bool Boosting => (flags & BoostingFlag) != 0;
        /// <summary>It has missed a gate, and its lap cannot count until it goes back.</summary>
        public bool MissedGate => (flags & MissedGateFlag) != 0;
        /// <summary>Nobody is driving it, as when its player has dropped.</summary>
        public bool Parked => (flags & ParkedFlag) != 0;

        /// <summary>Past the start line, with laps included, to the nearest metre.</summary>
        public double Distance { get; private set; }
        /// <summary>In the race, from 1, or 0 until it is known.</summary>
        public int Place { get; internal set; }
        /// <summary>In seconds, or 0 with no lap.</summary>
        public double LastLap { get; internal set; }
        public double BestLap { get; internal set; }

        /// <summary>
        /// Is true once whenever the server has placed your car: on the grid, after a respawn, or on a return. Put the car at that pose,
        /// with that velocity. Until this has been called, the car's reports are ignored.
        /// </summary>
        public bool TakePlacing(out CarPose pose)
        {
            pose = newest;
            if (!Yours || !Visible || placed) return false;
            placed = true;
            return true;
        }

        /// <summary>Is true once when the race's rules have given your car a boost, or any other push. Add the change to its velocity.</summary>
        public bool TakePush(out Vec3 change)
        {
            bool wasPushed = pushed;
            change = push;
            pushed = false;
            push = new Vec3();
            return wasPushed;
        }

        /// <summary>Says where your car is. Call it for every frame or physics step: the next Update sends the latest, if one is due.</summary>
        /// <param name="pose">In the track's own axes and units.</param>
        /// <param name="payload">Up to 32 bytes for the other clients, such as wheels and lights. They are copied.</param>
        /// <param name="age">How many seconds ago the car had that pose.</param>
        public void Report(CarPose pose, byte[] payload = null, double age = 0)
        {
            double size = pose.Rotation.Dot(pose.Rotation);
            if (!Numbers.IsFinite(pose.Position)) throw new ArgumentException("the position is not finite", nameof(pose));
            if (!Numbers.IsFinite(pose.Velocity)) throw new ArgumentException("the velocity is not finite", nameof(pose));
            if (!Numbers.IsFinite(size) || size == 0) throw new ArgumentException("the rotation is zero, or is not finite", nameof(pose));
            if (!Numbers.IsFinite(age)) throw new ArgumentException("the age is not finite", nameof(age));
            if (payload != null && payload.Length > Packed.PayloadSize)
            {
                throw new ArgumentException($"the payload has {payload.Length} bytes, and the limit is {Packed.PayloadSize}", nameof(payload));
            }
            if (!placed) return;
            reported = true;
            report = pose;
            reportTime = clock() - age;
            Packed.CopyPayload(new ArraySegment<byte>(payload ?? NoBytes), reportPayload);
        }

        /// <summary>Asks the server to put your car back on the road. Go on reporting, and do not move the car until the placing comes.</summary>
        public void Respawn() => respawning = placed;

        internal void SetYours(bool yours)
        {
            if (yours != Yours) AwaitPlacing();
            Yours = yours;
        }

        void AwaitPlacing()
        {
            placed = false;
            reported = false;
            respawning = false;
            pushed = false;
            push = new Vec3();
        }

        /// <summary>Takes its record from a message of some tick, which has come at a time on the race's clock.</summary>
        internal void Receive(Record record, long tick, double time, TrackSpace space)
        {
            if (record.Handover != handover)
            {
                handover = record.Handover;
                trail.ForgetPoses();
                AwaitPlacing();
            }
            flags = record.Flags;
            Distance = record.Distance / space.Unit;
            newest = record.Pose;
            double poseTime = (double)(tick - record.Age) / Packed.TickRate;
            trail.Add(poseTime, record.Pose, record.Payload);
            trail.NoteLag(time - poseTime);
        }

        internal void AdjustLag(double passed) => trail.AdjustLag(passed);

        internal void Push(Vec3 change)
        {
            if (!Yours) return;
            push += change;
            pushed = true;
        }

        /// <summary>Takes the car's picture, at a time on the race's clock.</summary>
        internal void Advance(double time, bool mayMove)
        {
            Held = !mayMove || Parked || !Visible;
            if (Visible) Pose = trail.Draw(time, Payload);
        }

        /// <summary>Takes the latest report, if there is one to send, as it would be at a time on the client's own clock.</summary>
        internal bool TakeReport(double time, out Record record)
        {
            bool fresh = reported && !Parked && time - reportTime <= MaxReportAge;
            reported = false;
            record = new Record
            {
                Car = Index,
                Handover = handover,
                Flags = respawning ? RespawnFlag : 0,
                Pose = report.After(time - reportTime),
                Payload = Packed.TrimPayload(reportPayload),
            };
            return fresh;
        }
    }
}
