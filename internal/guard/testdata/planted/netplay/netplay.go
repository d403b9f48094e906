package netplay
