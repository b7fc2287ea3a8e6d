receiveData({"count":0,"stride":1,"lacksLongOnes":false,"episodes":[]});
