using System;
using Racekit.Thin;
using UnityEngine;

/// <summary>
/// Joins a quick room, reports the cars that this game simulates, and moves the others. Your own scripts on the prefabs do the driving.
/// The track's world file must have Unity's axes: Y up, and left-handed.
/// </summary>
[DefaultExecutionOrder(-100)] // so that it reads the clock at the start of each frame
public sealed class OnlineRace : MonoBehaviour
{
    public string Url = "ws://127.0.0.1:8080/play", Mode = "race", PlayerName = "Ann";
    public Rigidbody PlayerPrefab, RivalPrefab;

    Client client;
    Course course;
    Rigidbody[] bodies = { }; // by car
    Vector3[] heldVelocities = { }; // by car, to go on with after a hold
    readonly byte[] payload = new byte[1];

    /// <summary>Set this from your own script. The other players get it in the car's payload.</summary>
    public bool BrakeLights { get; set; }

    /// <summary>Call this when the player's car has fallen off, or is stuck.</summary>
    public void Respawn() => client.OwnCar?.Respawn();

    void Start()
    {
        Application.runInBackground = true;
        if (!PlayerPrefs.HasKey("player")) PlayerPrefs.SetString("player", Guid.NewGuid().ToString());
        client = new Client(Url, PlayerPrefs.GetString("player"));
        client.Join(Join.Quick(Mode, PlayerName));
    }

    void Update()
    {
        foreach (Car car in client.Cars)
        {
            if (car.Yours) Report(car, bodies[car.Index]);
        }
        client.Update();
        if (client.Course != course) MakeCars();
        foreach (Car car in client.Cars) Move(car, bodies[car.Index]);
        foreach (Notice notice in client.Notices) Tell(notice);
    }

    void OnDestroy() => client?.Dispose();

    void MakeCars()
    {
        course = client.Course;
        foreach (Rigidbody body in bodies) Destroy(body.gameObject);
        bodies = Array.ConvertAll(client.Cars, car => Instantiate(car == client.OwnCar ? PlayerPrefab : RivalPrefab));
        heldVelocities = new Vector3[bodies.Length];
    }

    void Report(Car car, Rigidbody body)
    {
        payload[0] = (byte)(BrakeLights && car == client.OwnCar ? 1 : 0);
        var pose = new CarPose(FromUnity(body.position), FromUnity(body.rotation), FromUnity(VelocityOf(body)));
        car.Report(pose, payload, Time.timeAsDouble - Time.fixedTimeAsDouble); // a body is as of the last physics step
    }

    void Move(Car car, Rigidbody body)
    {
        body.gameObject.SetActive(car.Visible);
        body.detectCollisions = car.Yours || !car.Ghost;
        if (car.Yours)
        {
            Follow(car, body);
            return;
        }
        body.isKinematic = true;
        body.transform.SetPositionAndRotation(ToUnity(car.Pose.Position), ToUnity(car.Pose.Rotation));
    }

    /// <summary>Does to one of this game's own cars what the server says: it places, holds and pushes it.</summary>
    void Follow(Car car, Rigidbody body)
    {
        if (!body.isKinematic) heldVelocities[car.Index] = VelocityOf(body);
        if (car.TakePlacing(out CarPose placing))
        {
            body.isKinematic = true;
            body.position = ToUnity(placing.Position);
            body.rotation = ToUnity(placing.Rotation);
            body.transform.SetPositionAndRotation(body.position, body.rotation);
            heldVelocities[car.Index] = ToUnity(placing.Velocity);
        }
        bool released = body.isKinematic && !car.Held;
        body.isKinematic = car.Held;
        if (released) Launch(body, heldVelocities[car.Index]);
        if (!car.Held && car.TakePush(out Vec3 push)) body.AddForce(ToUnity(push), ForceMode.VelocityChange);
    }

    void Tell(Notice notice)
    {
        if (notice.Error != null) Debug.LogWarning(notice.Error.Text);
        RoomEvent happened = notice.Event;
        if (happened == null || happened.Seat != client.Seat) return;
        if (happened.Kind == "missed gate") Debug.Log("Go back to gate " + happened.Data);
        if (happened.Kind == "violation") Debug.Log("The referee has noted: " + happened.Data);
        if (happened.Kind == "finished") Debug.Log($"Finished in {happened.Time:F3} s");
    }

    static void Launch(Rigidbody body, Vector3 velocity)
    {
        body.angularVelocity = Vector3.zero;
#if UNITY_6000_0_OR_NEWER
        body.linearVelocity = velocity;
#else
        body.velocity = velocity;
#endif
    }

    static Vector3 VelocityOf(Rigidbody body) => body.GetPointVelocity(body.position);

    static Vec3 FromUnity(Vector3 v) => new Vec3(v.x, v.y, v.z);
    static Quat FromUnity(Quaternion q) => new Quat(q.x, q.y, q.z, q.w);
    static Vector3 ToUnity(Vec3 v) => new Vector3((float)v.X, (float)v.Y, (float)v.Z);
    static Quaternion ToUnity(Quat q) => new Quaternion((float)q.X, (float)q.Y, (float)q.Z, (float)q.W);
}
