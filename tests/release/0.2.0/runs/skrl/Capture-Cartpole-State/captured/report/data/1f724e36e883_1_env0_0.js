receiveData({"items":[{"number":1,"began":0,"spans":[[0,3,0]]}],"has_more":false,"is_settled":false});
