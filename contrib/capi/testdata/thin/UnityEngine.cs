// The signatures of Unity's that the sample uses, so that it can be compiled without Unity. Nothing here is run.
using System;

namespace UnityEngine
{
    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) : this() { }
        public static Vector3 zero { get; }
    }

    public struct Quaternion
    {
        public float x, y, z, w;
        public Quaternion(float x, float y, float z, float w) : this() { }
    }

    public class Object
    {
        public static T Instantiate<T>(T original) where T : Object => original;
        public static void Destroy(Object target) { }
    }

    public class GameObject : Object { public void SetActive(bool value) { } }

    public class Component : Object
    {
        public GameObject gameObject { get; }
        public Transform transform { get; }
    }

    public class MonoBehaviour : Component { }
    public class Transform : Component { public void SetPositionAndRotation(Vector3 position, Quaternion rotation) { } }

    public class Rigidbody : Component
    {
        public Vector3 position { get; set; }
        public Quaternion rotation { get; set; }
        public Vector3 velocity { get; set; }
        public Vector3 angularVelocity { get; set; }
        public bool isKinematic { get; set; }
        public bool detectCollisions { get; set; }
        public void AddForce(Vector3 force, ForceMode mode) { }
        public Vector3 GetPointVelocity(Vector3 worldPoint) => velocity;
    }

    public enum ForceMode { VelocityChange }
    public class DefaultExecutionOrder : Attribute { public DefaultExecutionOrder(int order) { } }
    public static class Application { public static bool runInBackground { get; set; } }

    public static class Time
    {
        public static double timeAsDouble { get; }
        public static double fixedTimeAsDouble { get; }
    }

    public static class PlayerPrefs
    {
        public static bool HasKey(string key) => false;
        public static string GetString(string key) => "";
        public static void SetString(string key, string value) { }
    }

    public static class Debug
    {
        public static void Log(object message) { }
        public static void LogWarning(object message) { }
    }
}
